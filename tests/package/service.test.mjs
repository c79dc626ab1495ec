// The HTTP service. The same tests run against Node and against workerd.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { createService } from 'trueup/service'
import { BIN, CLIENTS, trueupCall } from './servers/clients.mjs'
import { RUNTIMES } from './servers/runtimes.mjs'

const ORDER = {
  type: 'object',
  properties: { 'ship to': { type: 'string' }, counts: { type: 'array', items: { $ref: '#/$defs/count' } } },
  required: ['counts'],
  $defs: { count: { anyOf: [{ type: 'integer' }, { type: 'null' }] } },
}
const DAMAGED = { input: `{"counts": [1, "2"], "ship to": 'Ålesund'}`, schema: ORDER }
const TURN = {
  output: "Checking. <tool_call>{name: 'get_tide', arguments: {days: '2'}}</tool_call>",
  tools: [{ name: 'get_tide', input_schema: { properties: { days: { type: 'integer' } } } }],
}
const BIG = '12345678901234567891'
const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params })

function tally(answers) {
  const counts = {}
  for (const { status } of answers) counts[status] = (counts[status] ?? 0) + 1
  return counts
}

for (const [runtime, start] of Object.entries(RUNTIMES)) {
  describe(runtime, () => {
    let service
    before(async () => {
      const sites = { ALLOWED_HOSTS: 'repair.test', ALLOWED_ORIGINS: 'https://app.test' }
      service = await start({ FREE_DAILY_LIMIT: 'off', MAX_BODY_BYTES: '20000', ...sites })
    })
    after(() => service.stop())
    const repair = async (body) => (await service.post('/v1/repair', body)).json

    test('valid JSON is direct', async () => {
      const answer = { valid: true, status: 'resolved', method: 'direct', changes: [], repairs: [] }
      assert.deepEqual(await repair({ input: '\ufeff{"a": 1}\r\n' }), { ...answer, repaired: { a: 1 } })
      assert.deepEqual(await repair({ input: '"\ud800"', schema: null }), { ...answer, repaired: '\ud800' })
    })

    test('a repair lists its changes, through references and unions', async () => {
      const { valid, method, repaired, changes } = await repair(DAMAGED)
      assert.deepEqual([valid, method], [true, 'deterministic-repair'])
      assert.deepEqual(repaired, { counts: [1, 2], 'ship to': 'Ålesund' })
      assert.deepEqual(changes, [
        '$.counts[1]: Converted a value to the type that the schema asks for.',
        '$["ship to"]: Replaced other quotes with double quotes.',
      ])
      const many = await repair({ input: "['a', 'b', 'c', 'd', 'e']" })
      assert.equal(many.changes.at(-1), '$: Replaced other quotes with double quotes, in 2 more places.')
    })

    test('numbers are exact, in the value and in the schema', async () => {
      const { text } = await service.post('/v1/repair', { input: `[${BIG}, 1.10, 1e400,]` })
      assert.match(text, new RegExp(`"repaired":\\[${BIG}, ?1\\.10, ?1e400\\]`))
      const fits = async (input) =>
        (await service.post('/v1/validate', `{"input": "${input}", "schema": {"const": ${BIG}}}`)).json.valid
      assert.deepEqual([await fits(BIG), await fits(String(Number(BIG)))], [true, false])
    })

    test('only a resolved text is valid', async () => {
      for (const [input, status, candidates] of [
        ['{"counts": [1, 2', 'incomplete', 1],
        ['{"counts": [], "ship to": "C:\\bin"}', 'ambiguous', 2],
        ['no JSON here', 'unresolved', 0],
      ]) {
        const answer = await repair({ input, schema: ORDER })
        const found = [answer.valid, answer.method, answer.repaired, answer.status, answer.candidates.length]
        assert.deepEqual(found, [false, 'failed', null, status, candidates])
        assert.match(answer.errors[0], /^\$.*: \w/)
      }
    })

    test('without a model, a request for the fallback is told so', async () => {
      const { valid, errors } = await repair({ input: 'no', schema: ORDER, allow_llm_fallback: true })
      assert.deepEqual([valid, errors.at(-1)], [false, '$: this service has no model to fall back on'])
    })

    test('validation repairs nothing', async () => {
      const { json } = await service.post('/v1/validate', { input: '{"counts": ["2"]}', schema: ORDER })
      assert.deepEqual([json.valid, json.status], [false, 'unresolved'])
      assert.match(json.errors[0], /^\$\.counts\[0\]: /)
      assert.equal((await service.post('/v1/validate', { input: '[1,]', schema: true })).json.valid, false)
    })

    test('tool calls are those of the command', async () => {
      const { json } = await service.post('/v1/tool-calls', TURN)
      assert.deepEqual(json.calls[0].arguments, { days: 2 })
      assert.deepEqual(json, trueupCall('recover_tool_calls', TURN).result)
    })

    test('a bad request gets an error as JSON', async () => {
      const chunked = { 'transfer-encoding': 'chunked' }
      for (const [path, body, status, code, words, headers] of [
        ['/v1/repair', '{"input": ', 400, 'MALFORMED_BODY', /the body/],
        ['/v1/repair', '', 400, 'MALFORMED_BODY', /the body/],
        ['/v1/repair', Buffer.from('{"input": "\xe5"}', 'latin1'), 400, 'MALFORMED_BODY', /UTF-8/],
        ['/v1/repair', { input: 1 }, 400, 'INVALID_ARGS', /input.*string/],
        ['/v1/repair', { input: '1', shema: {} }, 400, 'INVALID_ARGS', /shema/],
        ['/v1/repair', { input: '1', allow_llm_fallback: 'true' }, 400, 'INVALID_ARGS', /allow_llm_fallback/],
        ['/v1/repair', { input: '1', schema: { type: 7 } }, 400, 'INVALID_SCHEMA', /type/],
        ['/v1/repair', { input: '1', schema: { $ref: `${service.url}/a` } }, 400, 'UNRESOLVED_REF', /\/a/],
        ['/v1/repair', { input: '['.repeat(5000) }, 400, 'NESTING_TOO_DEEP', /256/],
        ['/v1/repair', { input: 'x'.repeat(20000) }, 413, 'BODY_TOO_LARGE', /20000/],
        ['/v1/repair', { input: 'x'.repeat(20000) }, 413, 'BODY_TOO_LARGE', /20000/, chunked],
        ['/mcp', rpc('ping', { pad: 'x'.repeat(20000) }), 413, 'BODY_TOO_LARGE', /20000/],
        ['/v1/validate', { input: '1' }, 400, 'INVALID_ARGS', /schema/],
        ['/v1/tool-calls', { output: '' }, 400, 'INVALID_ARGS', /tools/],
        ['/v1/tool-calls', { file: 'package.json', tools: [] }, 400, 'INVALID_ARGS', /no files/],
        ['/v1/nothing', {}, 404, 'NOT_FOUND', /openapi/],
        ['/healthz', {}, 405, 'METHOD_NOT_ALLOWED', /GET/],
      ]) {
        const answer = await service.post(path, body, headers)
        assert.deepEqual([answer.status, answer.json.code], [status, code], answer.text)
        assert.match(answer.json.error, words)
      }
      assert.equal((await service.get('/mcp')).status, 405)
      assert.doesNotMatch(service.log(), /shema|xxx/)
    })

    test('other sites are kept out unless allowed', async () => {
      for (const [headers, status] of [
        [{ host: 'other.test' }, 403],
        [{ host: 'localhost.other.test' }, 403],
        [{ origin: 'https://other.test' }, 403],
        [{ origin: 'null' }, 403],
        [{ host: 'localhost:1' }, 200],
        [{ host: 'repair.test', origin: 'https://repair.test' }, 200],
        [{ origin: service.url }, 200],
      ]) {
        assert.equal(
          (await service.post('/v1/repair', DAMAGED, headers)).status,
          status,
          JSON.stringify(headers),
        )
        assert.equal(
          (await service.post('/mcp', rpc('ping'), headers)).status,
          status,
          JSON.stringify(headers),
        )
      }
      const origin = 'https://app.test'
      const preflight = { origin, 'access-control-request-method': 'POST' }
      for (const { headers } of [
        await service.exchange('OPTIONS', '/v1/repair', undefined, preflight),
        await service.post('/v1/repair', DAMAGED, { origin }),
        await service.post('/v1/repair', {}, { origin }),
      ]) {
        assert.equal(headers['access-control-allow-origin'], origin)
      }
    })

    test('it describes itself, and serves the playground but no other file', async () => {
      assert.equal((await service.get('/healthz')).json.ok, true)
      assert.match((await service.get('/llms.txt')).text, /POST \/v1\/repair[^]*no model fallback/)
      assert.equal(service.openApi.openapi, '3.1.0')
      assert.match((await service.get('/openapi.yaml')).text, /^openapi: /)
      const links = [...(await service.get('/')).text.matchAll(/(?:src|href)="(?:\.\/)?(playground\/.+?)"/g)]
      assert.ok(links.length > 0)
      for (const [, link] of links) assert.equal((await service.get(`/${link}`)).status, 200, link)
      assert.equal((await service.get('/trueup.wasm')).headers['content-type'], 'application/wasm')
      for (const path of ['/service.js', '/playground/none.js', '/browser/..%2fservice.js'])
        assert.equal((await service.get(path)).json.code, 'NOT_FOUND')
    })

    for (const [name, { overHttp }] of Object.entries(CLIENTS)) {
      test(`the MCP client ${name} gets the results of the command`, async (t) => {
        const { client, call, tools } = await overHttp(service.url)
        t.after(() => client.close())
        assert.deepEqual(
          tools.map((tool) => [
            tool.name,
            tool.annotations.readOnlyHint,
            'file' in tool.inputSchema.properties,
          ]),
          ['repair_json', 'validate_json', 'recover_tool_calls'].map((tool) => [tool, true, false]),
        )
        for (const [tool, args] of Object.entries({ validate_json: DAMAGED, recover_tool_calls: TURN }))
          assert.deepEqual((await call(tool, args)).structuredContent, trueupCall(tool, args))
        const { structuredContent: answer } = await call('repair_json', DAMAGED)
        const { value, repairs } = trueupCall('decode_json', DAMAGED).result
        assert.deepEqual([answer.repaired, answer.repairs], [value, repairs])
        assert.deepEqual((await call('repair_json', { Input: '[1,]' })).structuredContent.repaired, [1])
        assert.equal((await call('repair_json', {})).isError, true)
      })
    }

    test('MCP keeps numbers exact, and takes one message at a time', async () => {
      const call = async (name, args) => {
        const params = `{"name": "${name}", "arguments": ${args}}`
        return service.post(
          '/mcp',
          `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ${params}}`,
        )
      }
      const repaired = await call('repair_json', `{"input": "[${BIG},\\n]"}`)
      assert.match(repaired.text, new RegExp(`"structuredContent":.*"repaired":\\[${BIG}\\]`))
      const checked = await call('validate_json', `{"instance": ${BIG}0, "schema": {"const": ${BIG}1}}`)
      assert.equal(checked.json.result.structuredContent.result.valid, false)
      assert.equal(
        (await service.post('/mcp', { jsonrpc: '2.0', method: 'notifications/initialized' })).status,
        202,
      )
      assert.equal((await service.post('/mcp', '{')).json.error.code, -32700)
      assert.equal((await service.post('/mcp', [rpc('ping')])).json.error.code, -32600)
    })

    test('200 requests at once against a limit of 50 serve exactly 50, whatever they claim to be', async (t) => {
      const limited = await start({ FREE_DAILY_LIMIT: '50' })
      t.after(() => limited.stop())
      const requests = [
        ['/v1/repair', DAMAGED],
        ['/v1/validate', DAMAGED],
        ['/v1/tool-calls', TURN],
        ['/mcp', rpc('tools/call', { name: 'repair_json', arguments: DAMAGED })],
      ]
      const answers = await Promise.all(
        Array.from({ length: 200 }, (_, n) =>
          limited.post(...requests[n % 4], { 'x-forwarded-for': `192.0.2.${n}` }),
        ),
      )
      assert.deepEqual(tally(answers), { 200: 50, 429: 150 })
      assert.ok(answers.find(({ status }) => status === 429).headers['retry-after'] > 0)
      assert.equal((await limited.post('/mcp', rpc('tools/list'))).status, 200)
      assert.equal((await limited.get('/healthz')).status, 200)
    })

    test('behind a trusted proxy, each address that it saw has its own limit', async (t) => {
      const limited = await start({ FREE_DAILY_LIMIT: '1', TRUSTED_PROXIES: '1' })
      t.after(() => limited.stop())
      for (const [chain, status] of [
        ['192.0.2.1', 200],
        ['192.0.2.2', 200],
        ['192.0.2.3, 192.0.2.1', 429],
        ['192.0.2.1:5000', 429],
        ['::ffff:192.0.2.2', 429],
        ['2001:db8::1', 200],
        ['[2001:DB8:0:0:5::2]:443', 429],
        ['2001:db8:0:1::1', 200],
        ['hidden', 200],
        ['also hidden', 429],
      ]) {
        assert.equal(
          (await limited.post('/v1/repair', DAMAGED, { 'x-forwarded-for': chain })).status,
          status,
          chain,
        )
      }
    })
  })
}

describe('the app on its own', () => {
  const post = (app, headers) =>
    app.request('/v1/repair', { method: 'POST', headers, body: '{"input": "[1,]"}' })

  test('a count starts again at midnight UTC', async (t) => {
    t.mock.timers.enable({ apis: ['Date'], now: Date.UTC(2030, 0, 1, 23, 59, 30) })
    const app = createService({ FREE_DAILY_LIMIT: 1 })
    assert.deepEqual((await (await post(app)).json()).repaired, [1])
    assert.equal((await post(app)).headers.get('retry-after'), '30')
    t.mock.timers.tick(30_000)
    assert.deepEqual([(await post(app)).status, (await post(app)).status], [200, 429])
  })

  test('a large job runs beside others, and is ended at the time limit', async () => {
    const app = createService({ WORK_TIMEOUT_MS: 4000 })
    const ask = (body) => app.request('/v1/repair', { method: 'POST', body: JSON.stringify(body) })
    const input = JSON.stringify(Array(200_000).fill(1))
    // Minutes of work, though each match keeps within the engine's own limits.
    const allOf = Array(20_000).fill({ pattern: '^(?:a|b)*$' })
    const long = ask({ input: JSON.stringify('ab'.repeat(200_000)), schema: { allOf } })
    const large = await Promise.race([long, ask({ input: input.replace(']', ',]') })])
    assert.equal((await large.json()).repaired.length, 200_000)
    assert.equal((await (await long).json()).code, 'WORK_TIMEOUT')
    assert.equal((await (await ask({ input, schema: { type: 7 } })).json()).code, 'INVALID_SCHEMA')
  })

  test('a wrong setting or flag stops the start, and is named', () => {
    const payTo = `0x${'1'.repeat(40)}`
    for (const [option, env] of Object.entries({
      FREE_DAILY_LIMIT: { FREE_DAILY_LIMIT: 'ten' },
      ALLOWED_ORIGINS: { ALLOWED_ORIGINS: 'app.test' },
      FACILITATOR_URL: { X402_PAY_TO: payTo },
      PRICE_USD: { X402_PAY_TO: payTo, FACILITATOR_URL: 'http://127.0.0.1', PRICE_USD: '0.00' },
    })) {
      assert.throws(() => createService(env), { code: 'UNSUPPORTED_OPTION', option })
    }
    const { status, stderr } = spawnSync(process.execPath, [BIN, 'serve', '--port', 'http'], { env: {} })
    assert.deepEqual([status, /--port must be/.test(stderr)], [1, true])
  })
})

test('the library loads without the packages that the servers need', (t) => {
  const cwd = mkdtempSync(join(tmpdir(), 'trueup-alone-'))
  t.after(() => rmSync(cwd, { recursive: true }))
  cpSync('node_modules/trueup', join(cwd, 'node_modules/trueup'), { recursive: true })
  const loads = (entry) => spawnSync(process.execPath, ['--eval', `import('${entry}')`], { cwd }).status === 0
  assert.deepEqual(['trueup', 'trueup/tools', 'trueup/service'].map(loads), [true, true, false])
})
