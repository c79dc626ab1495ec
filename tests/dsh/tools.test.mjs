// The toolbox inside dsh.

import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { listTools } from '../../dist/tools.js'
import { ADAPTERS, headless, plugin, web } from './dsh.mjs'
import { call } from './model.mjs'

const MIB = 1 << 20
const registry = await listTools()
const cases = readFileSync(new URL('../cases/tools.jsonl', import.meta.url), 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter(({ error, config }) => !error && !config)

const isOurs = ({ name }) => registry.some((tool) => name.endsWith(tool.name))
const offered = (turn) => turn.requests[0].tools.map((tool) => tool.function).filter(isOurs)
const leavesOf = (value) => (Object(value) === value ? Object.values(value).flatMap(leavesOf) : [value])

test('by default the model gets 31 tools, in at most 16 KB', async (t) => {
  const tools = offered(await headless([]))
  const bytes = Buffer.byteLength(JSON.stringify(tools))
  t.diagnostic(`${bytes} bytes`)
  assert.equal(tools.length, 31)
  assert.ok(bytes <= 16_000, `${bytes} bytes`)
})

for (const adapter of ADAPTERS) {
  test(`${adapter}: every tool's schema reaches the model, and every tool runs`, async () => {
    const chosen = registry.map(({ name }) => cases.find(({ tool }) => tool === name))
    const calls = chosen.map(({ tool, arguments: args }) => call(tool, args))
    const turn = await headless([{ calls }], { adapter, config: { only: registry.map(({ name }) => name) } })
    for (const [index, { name, inputSchema }] of registry.entries()) {
      const { parameters } = offered(turn).find((tool) => tool.name === name)
      for (const [key, schema] of Object.entries(inputSchema.properties)) {
        assert.deepEqual(parameters.properties[key], schema, `${name} ${key}`)
      }
      const view = turn.results[index]
      assert.doesNotMatch(view, /^Error|\[trueup\]/, name)
      for (const leaf of leavesOf(chosen[index].result).filter((leaf) => typeof leaf === 'string')) {
        assert.ok(view.includes(leaf) || view.includes(JSON.stringify(leaf)), `${name}: ${leaf} in ${view}`)
      }
    }
  })
}

test('files stand in for texts, numbers stay exact, and errors carry their codes', async () => {
  const binary = Buffer.alloc(16 * MIB, Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0, 13, 10]))
  const files = {
    'data.json': '\ufeff{"ids": [9007199254740993, -0, 1e400]}\r\n',
    'full.bin': binary,
    'over.bin': Buffer.alloc(16 * MIB + 1),
  }
  const calls = [
    call('json_query', { file: 'data.json', path: '$.ids[*]' }),
    call('hash_text', { file: 'full.bin' }),
    call('hash_text', { file: 'over.bin' }),
    call('text_stats', { file: 'absent.txt' }),
    call('json_format', { text: '{' }),
    call('jsonMinify', "{fiel: 'data.json'}"),
  ]
  const { results } = await headless([{ calls }], { files, mode: 'read-only' })
  assert.match(results[0], /9007199254740993[^]*-0[^]*1e400/)
  assert.ok(results[1].includes(createHash('sha256').update(binary).digest('hex')), results[1])
  assert.match(results[2], /^Error: .*over\.bin.*16777216/)
  assert.match(results[3], /^Error: .*absent\.txt/)
  assert.match(results[4], /^Error: MALFORMED_TEXT: /)
  assert.match(results[5], /^{"ids":\[9007199254740993,-0,1e400\]}\n\[trueup\]/)
})

test('calls get cards, and diffs a diff card', async (t) => {
  const dsh = await web()
  t.after(() => dsh.stop())
  const calls = [
    call('text_stats', { file: 'notes.txt' }),
    call('text_diff', { left: 'a\n', right: 'b\n' }),
    call('json_diff', { left_file: 'a.json', right: '[2]' }),
  ]
  const { entries } = await dsh.converse([{ calls }], { files: { 'a.json': '[1]' } })
  const cards = (side) => entries.filter(({ view }) => view?.for === side).map(({ view }) => view.view)
  const inline = { path: 'left → right', oldText: 'a\n', newText: 'b\n' }
  assert.deepEqual(
    cards('call').map(({ card, title }) => [card, title]),
    [
      ['generic', 'text_stats notes.txt'],
      ['diff', 'text_diff'],
      ['generic', 'json_diff a.json'],
    ],
  )
  assert.deepEqual(cards('result'), [
    { card: 'diff', title: 'text_diff', diffs: [inline] },
    { card: 'diff', title: 'json_diff', diffs: [{ path: 'a.json → right', oldText: '[1]', newText: '[2]' }] },
  ])
})

test('toolPrefix, only and the limits apply', async () => {
  const config = { toolPrefix: 'x', only: ['json_minify'], maxInputBytes: 8 }
  const calls = ['[ 1 ]', '[1, 2, 3, 4]'].map((text) => call('x__json_minify', { text }))
  const turn = await headless([{ calls }], { config })
  assert.deepEqual(
    offered(turn).map(({ name }) => name),
    ['x__json_minify'],
  )
  assert.equal(turn.results[0], '[1]')
  assert.match(turn.results[1], /^Error: INPUT_TOO_LARGE/)
})

test('a bad config is named', async () => {
  const { output } = await headless([], { config: { repair: 'maybe' }, status: 1 })
  assert.match(output, /repair must be one of on, ask, report, off/)
})

test('a name that another plugin owns is skipped, and calls to that plugin are repaired too', async () => {
  const calls = [call('json_format', "{'text': 1}"), call('json_minify', { text: '[ 1 ]' })]
  const turn = await headless([{ calls }], { plugins: [plugin('rival')] })
  assert.match(turn.output, /\[trueup\] skipped json_format: .*toolPrefix/)
  assert.match(turn.results[0], /^rival got {"text":1}\n\[trueup\]/)
  assert.equal(turn.results[1], '[1]')
})

test('a program in code mode gets the value', async () => {
  const code = `return (await tools.json_query({ text: '[9007199254740993]', path: '$[0]' })).result[0].value`
  const calls = [call('run_code', { code, description: 'Query' })]
  const turn = await headless([{ calls }], { env: { DSH_TOOLS_MODE: 'code' } })
  assert.match(turn.results[0], /^"?9007199254740993"?$/)
})
