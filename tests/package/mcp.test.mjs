// `trueup mcp`, through the official clients and line by line.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { listTools } from 'trueup/tools'
import { BIN, CLIENTS, trueupCall } from './servers/clients.mjs'

const registry = await listTools()
const cases = readFileSync(`${process.env.TRUEUP_CHECKOUT}/tests/cases/tools.jsonl`, 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line))
const samples = registry.map(({ name }) => {
  const { arguments: args } = cases.find(({ tool, config, error }) => tool === name && !config && !error)
  return { name, args, receipt: trueupCall(name, args) }
})

const folder = mkdtempSync(resolve('mcp-'))
const root = join(folder, 'root')
mkdirSync(join(root, 'data'), { recursive: true })
writeFileSync(join(root, 'data/list.json'), '\ufeff[1, 2]\r\n')
writeFileSync(join(root, 'long.txt'), 'a'.repeat(16 << 20))
writeFileSync(join(root, 'too-long.txt'), 'a'.repeat((16 << 20) + 1))
writeFileSync(join(folder, 'outside.json'), '[3]')
symlinkSync(join(folder, 'outside.json'), join(root, 'link.json'))
/** It takes billions of steps to reach its limit. */
const LONG_CALL = { file: 'long.txt', pattern: `${'(?:a|aa)'.repeat(100)}(?=b)` }

for (const [name, { overStdio }] of Object.entries(CLIENTS)) {
  describe(`the client ${name}`, { timeout: 60_000 }, () => {
    let server
    before(async () => (server = await overStdio('--root', root)))
    after(() => server.client.close())

    test('lists the registry, with what each tool may do', () => {
      for (const { name, readOnly } of registry) {
        const { annotations } = server.tools.find((tool) => tool.name === name)
        const hints = { readOnlyHint: readOnly, destructiveHint: !readOnly, idempotentHint: readOnly }
        assert.deepEqual(annotations, { ...hints, openWorldHint: false })
      }
      assert.ok('file' in server.tools[0].inputSchema.properties)
    })

    test("gets the command's result from every tool", async () => {
      const results = await Promise.all(samples.map(({ name, args }) => server.call(name, args)))
      assert.deepEqual(
        results.map((it) => it.structuredContent),
        samples.map((it) => it.receipt),
      )
    })

    test('has almost-right arguments repaired, and wrong ones explained', async () => {
      const { content } = await server.call('json_format', {
        text: '{"b":1,"a":2}',
        indent: '0',
        sortKeys: 'true',
      })
      assert.match(content[0].text, /^\{"a":2,"b":1\}\n\n\[note\] /)
      const refused = await server.call('json_format', { text: '1', indent: 11 })
      assert.equal(refused.isError, true)
      assert.match(refused.content[0].text, /^UNSUPPORTED_OPTION: indent cannot be 11/)
      await assert.rejects(server.call('no_such_tool', {}), { code: -32602 })
    })

    test('reads files under the root, and no others', async () => {
      for (const file of ['data/list.json', join(root, 'data/list.json')])
        assert.equal((await server.call('json_minify', { file })).structuredContent.result, '[1,2]')
      for (const [file, words] of [
        ['../outside.json', /no such file under the root/],
        [join(folder, 'outside.json'), /no such file under the root/],
        ['link.json', /no such file under the root/],
        ['missing.json', /no such file under the root/],
        ['data', /not a regular file/],
        ['too-long.txt', /^INPUT_TOO_LARGE/],
      ]) {
        const { isError, content } = await server.call('json_minify', { file })
        assert.equal(isError, true)
        assert.match(content[0].text, words)
      }
    })

    test('is not blocked by a long call, and frees its thread by cancelling it', async () => {
      const cancelling = new AbortController()
      let settled = 0
      const long = () =>
        server.call('regex_find', LONG_CALL, { signal: cancelling.signal }).finally(() => settled++)
      const quick = async () => (await server.call('json_minify', { text: '[ ]' })).structuredContent.result
      const calls = [long()]
      await sleep(300)
      assert.deepEqual([await quick(), settled], ['[]', 0])
      // More than there are threads: the quick call can run only if cancelling ends them.
      calls.push(...Array.from({ length: 9 }, long))
      const waiting = quick()
      await sleep(100)
      cancelling.abort()
      await Promise.all(calls.map((call) => assert.rejects(call)))
      assert.equal(await waiting, '[]')
    })
  })
}

test('without a root no tool takes a file, and tools can be chosen by group and by name', async (t) => {
  const { client, tools, call } = await CLIENTS.v1.overStdio(
    '--only',
    'data,hash_text',
    '--only',
    'json_minify',
  )
  t.after(() => client.close())
  const names = ['json_minify', 'yaml_to_json', 'json_to_yaml', 'csv_to_json', 'json_to_csv', 'hash_text']
  assert.deepEqual(
    tools.map(({ name }) => name),
    names,
  )
  assert.ok(tools.every(({ inputSchema }) => !('file' in inputSchema.properties)))
  assert.match((await call('json_minify', { file: 'package.json' })).content[0].text, /without --root/)
  await assert.rejects(call('json_format', { text: '1' }), { code: -32602 })
})

const mcp = (args, input) => spawnSync(process.execPath, [BIN, 'mcp', ...args], { input, encoding: 'utf8' })

test('piped lines are answered exactly, whatever is wrong with those before them', () => {
  const clientInfo = { name: 'test', version: '1' }
  const opening = { protocolVersion: '2024-11-05', capabilities: {}, clientInfo }
  const call = (id, name, args) =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`
  const lines = [
    JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params: opening }),
    'not JSON',
    '',
    call(1, 'validate_json', '{"instance": 9007199254740993, "schema": {"const": 9007199254740992}}'),
    call(2, 'json_query', '{"text": "[9007199254740993]", "path": "$[0]"}'),
    call(3, 'json_minify', JSON.stringify("{text: '[ 1 ]'}")),
  ]
  const { status, stdout, stderr } = mcp([], lines.join('\r\n'))
  assert.deepEqual([status, stderr], [0, ''])
  const answers = new Map(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => [JSON.parse(line).id, line]),
  )
  assert.match(answers.get(0), /"protocolVersion":"2024-11-05"/)
  assert.match(answers.get(null), /-32700/)
  assert.match(answers.get(1), /"structuredContent":\{"result":\{"valid":false/)
  assert.match(answers.get(2), /"structuredContent":.*:9007199254740993/)
  assert.match(answers.get(3), /"structuredContent":\{"result":"\[1\]"/)
})

test('a wrong flag stops the start, and is named', () => {
  for (const [args, words] of [
    [['--only', 'jsno'], /no tool or group "jsno"; the groups are json, text/],
    [['--root', join(root, 'missing')], /--root must be a folder/],
    [['--config', '{"most": 1}'], /no key "most"/],
    [['--port', '1'], /--port/],
  ]) {
    const { status, stdout, stderr } = mcp(args, '')
    assert.deepEqual([status, stdout], [1, ''])
    assert.match(stderr, words)
  }
})
