import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import Ajv from 'ajv/dist/2020.js'
import { TrueupError } from 'trueup'
import { callTool, listTools } from 'trueup/tools'

const cases = readFileSync(`${process.env.TRUEUP_CHECKOUT}/tests/cases/tools.jsonl`, 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line))

/** The parts of `found` that `expected` has, with big integers rounded as the case's own were. */
function partsOf(found, expected) {
  if (typeof found === 'bigint') return Number(found)
  if (Array.isArray(found)) return found.map((item, index) => partsOf(item, expected?.[index]))
  if (Object(found) !== found || Object(expected) !== expected) return found
  return Object.fromEntries(Object.keys(expected).map((key) => [key, partsOf(found[key], expected[key])]))
}

test('every tool has cases, and each gives what it expects in a receipt that fits its schema', async () => {
  const ajv = new Ajv({ allowUnionTypes: true })
  const tools = new Map((await listTools()).map((tool) => [tool.name, tool]))
  assert.deepEqual(new Set(cases.map(({ tool }) => tool)), new Set(tools.keys()))
  for (const { tool, arguments: args, config, result, error } of cases) {
    const call = callTool(tool, args, config)
    if (error) {
      await assert.rejects(call, error)
      continue
    }
    const receipt = await call
    assert.deepEqual(partsOf(receipt.result, result), result, JSON.stringify(args))
    assert.ok(ajv.validate(tools.get(tool).outputSchema, receipt), ajv.errorsText())
  }
})

test('a big integer in a result is a bigint', async () => {
  const { result } = await callTool('json_query', { text: '[9007199254740993, 1.5]', path: '$.*' })
  assert.deepEqual(
    result.map(({ value }) => value),
    [9007199254740993n, 1.5],
  )
})

test('misuse is a TrueupError, and the next call works', async () => {
  const misuses = [
    ['UNSUPPORTED_OPTION', 'json_minify\n', { text: '1' }],
    ['UNSUPPORTED_OPTION', 'json_minify', { text: '1' }, { maxBytes: 1 }],
    ['INVALID_ARGS', 'json_minify', '1'],
    ['INVALID_ARGS', 'json_format', { text: '1', indent: NaN }],
    ['MALFORMED_TEXT', 'hash_text', { text: '\ud800' }],
    ['INPUT_TOO_LARGE', 'text_stats', { text: 'é'.repeat((32 << 20) + 1) }],
  ]
  for (const [code, ...call] of misuses) {
    await assert.rejects(callTool(...call), (error) => error instanceof TrueupError && error.code === code)
    assert.equal((await callTool('json_minify', { text: '[ "é" ]' })).result, '["é"]')
  }
})

test('the largest input works, and nothing is clipped', async () => {
  const text = 'abc\n'.repeat(16 << 20)
  const { result } = await callTool('hash_text', { text })
  assert.equal(result.digest, createHash('sha256').update(text).digest('hex'))
  const replaced = await callTool('regex_replace', { text, pattern: 'b\\w', replacement: '' })
  assert.ok(replaced.result.text === 'a\n'.repeat(16 << 20) && !replaced.meta.truncated)
  assert.equal((await callTool('text_diff', { left: text, right: text.slice(4) })).result.removed, 1)
})

test('the deepest nesting fits the stack', async () => {
  const text = `${'['.repeat(256)}1${']'.repeat(256)}`
  const path = `$${'[?$..[?@'.repeat(15)}${']]'.repeat(15)}`
  const pattern = `${'(?:a|'.repeat(100)}1${')+'.repeat(100)}`
  for (const name of ['json_format', 'json_to_yaml', 'json_to_csv']) await callTool(name, { text })
  await callTool('json_diff', { left: text, right: text, ignore_array_order: true })
  await callTool('json_query', { text, path })
  await callTool('yaml_to_json', { text: `${'- '.repeat(256)}1` })
  assert.equal((await callTool('regex_find', { text: '1', pattern })).result.count, 1)
})

test('deeply nested Markdown fits the stack', async () => {
  const quotes = `${'> - '.repeat(128)}a`
  assert.equal((await callTool('inspect_markdown', { source: quotes })).result.blocks.length, 3 * 128 + 1)
  const emphasis = `${'*a '.repeat(20_000)}b${' a*'.repeat(20_000)}`
  const { result } = await callTool('render_markdown', { source: emphasis })
  assert.equal(result.match(/<em>/g).length, 20_000)
})
