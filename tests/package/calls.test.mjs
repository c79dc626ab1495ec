// What the package adds to the core's tool calls: values, units, options, caches and Standard Schemas.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { compileTools, emitToolCalls, listDialects, recoverToolCalls, repairToolCall } from 'trueup'
import { z } from 'zod'

const declare = () => [
  {
    name: 'get_tide',
    input_schema: {
      type: 'object',
      properties: { port: { type: 'string' }, days: { type: 'integer' } },
      required: ['port'],
    },
  },
]
const tools = declare()
const hermes = (json, name = 'get_tide') => `<tool_call>{"name": "${name}", "arguments": ${json}}</tool_call>`
const VIGO = hermes('{"port": "Vigo"}')
const reasons = (text, options) =>
  recoverToolCalls(text, { tools, ...options }).rejected.map(({ reason }) => reason)

test('a turn is a plain object, with spans that are indices into the string', () => {
  const markup = hermes(`{"port": '厦门', "days": 9007199254740993}`)
  const text = `<think>é</think>😀 ${markup}`
  const { calls, ...rest } = recoverToolCalls(text, { tools })
  assert.deepEqual(rest, { rejected: [], content: '😀 ', reasoning: 'é' })
  const [{ id, repairs, span, ...call }] = calls
  assert.match(id, /^call_\w{24}$/)
  assert.deepEqual(call, {
    name: 'get_tide',
    arguments: { port: '厦门', days: 9007199254740993n },
    json: '{"port":"厦门","days":9007199254740993}',
    dialect: 'hermes',
  })
  assert.equal(text.slice(span.start, span.end), markup)
  assert.match(text.slice(repairs[0].places[0].start, repairs[0].places[0].end), /^(?:{.*)?'厦门'(?:.*})?$/)
})

test('lone surrogates are kept', () => {
  const { calls, content } = recoverToolCalls(`\udc00 ${hermes('{"port": "a\ud800"}')}`, { tools })
  assert.deepEqual([content, calls[0].arguments], ['\udc00 ', { port: 'a\ud800' }])
})

test('each option reaches the core', () => {
  assert.deepEqual(reasons(VIGO, { toolChoice: 'none' }), ['tool_choice'])
  assert.deepEqual(reasons(VIGO, { dialects: ['harmony'] }), ['dialect'])
  assert.deepEqual(reasons(VIGO, { dialects: ['hermes.v1'], stop: null, toolChoice: undefined }), [])
  const damaged = { name: 'get_tide', arguments: '{"port": "Vigo",}' }
  assert.equal(repairToolCall(damaged, { tools, effort: 'exact' }).status, 'rejected')
  assert.equal(recoverToolCalls(VIGO, { tools, ids: { prefix: 'c', start: 7 } }).calls[0].id, 'c7')
  assert.equal(recoverToolCalls('hm', { tools, startsInReasoning: true }).reasoning, 'hm')
})

test('misuse throws, and the next call works', () => {
  for (const [options, code] of [
    [undefined, 'INVALID_ARGS'],
    [{}, 'INVALID_ARGS'],
    [{ tools: {} }, 'INVALID_ARGS'],
    [{ tools: Promise.resolve(tools) }, 'INVALID_ARGS'],
    [{ tools, tool_choice: 'none' }, 'UNSUPPORTED_OPTION'],
    [{ tools, stop: 'lenght' }, 'UNSUPPORTED_OPTION'],
    [{ tools, dialects: ['klingon'] }, 'UNSUPPORTED_OPTION'],
  ]) {
    assert.throws(() => recoverToolCalls(VIGO, options), { name: 'TrueupError', code })
    assert.equal(recoverToolCalls(VIGO, { tools }).calls.length, 1)
  }
})

test('inline tools are read as they are now, and compiled ones as they were', () => {
  const declarations = declare()
  const compiled = compileTools(declarations)
  assert.deepEqual(reasons(VIGO, { tools: declarations }), [])
  declarations[0].input_schema.required.push('days')
  assert.deepEqual(reasons(VIGO, { tools: declarations }), ['invalid_arguments'])
  for (let n = 0; n < 2100; n++) compileTools([{ name: `tool${n}` }])
  assert.deepEqual(reasons(VIGO, { tools: compiled }), [])
  assert.deepEqual(reasons(VIGO, { tools: JSON.stringify({ tools }) }), [])
})

test('a bad declaration disables only its own tool, and says so', () => {
  const compiled = compileTools([...tools, { name: 'broken', input_schema: { type: 1 } }])
  assert.deepEqual(
    compiled.disabled.map(({ name }) => name),
    ['broken'],
  )
  const turn = recoverToolCalls(VIGO, { tools: compiled })
  assert.deepEqual([turn.calls.length, turn.disabled], [1, compiled.disabled])
})

test("a tool's Standard Schema guides the repair, and its own checks run", () => {
  const parameters = z.object({
    days: z.number().int(),
    port: z.string().refine((port) => port !== 'Bern', 'inland'),
  })
  const options = { tools: [{ type: 'function', function: { name: 'get_tide', parameters } }] }
  const { calls, rejected } = recoverToolCalls(
    hermes('{"port": "Vigo", "days": "2"}') + hermes('{"port": "Bern", "days": 1}'),
    options,
  )
  assert.deepEqual(
    calls.map((call) => call.arguments),
    [{ days: 2, port: 'Vigo' }],
  )
  assert.deepEqual(
    rejected.map(({ message }) => message),
    ['/port: inland'],
  )
  assert.equal(
    repairToolCall({ name: 'get_tide', arguments: { port: 'Bern', days: 1 } }, options).status,
    'rejected',
  )
})

test('a correct split call comes back byte for byte, and a damaged one is repaired', () => {
  const json = '{ "port":\n"Vigo", "days": 2.0 }'
  assert.deepEqual(repairToolCall({ id: 'a', name: 'get_tide', arguments: json }, { tools }), {
    status: 'resolved',
    id: 'a',
    name: 'get_tide',
    arguments: { port: 'Vigo', days: 2 },
    json,
    repairs: [],
  })
  for (const damaged of ["{port: 'Vigo', days: 2,}", { port: 'Vigo', days: '2' }]) {
    const { name, json: repaired } = repairToolCall(
      { name: 'functions.getTide', arguments: damaged },
      { tools },
    )
    assert.deepEqual([name, repaired], ['get_tide', '{"port":"Vigo","days":2}'])
  }
})

test('a split call that must not run is rejected under its id', () => {
  const { message, ...rest } = repairToolCall(
    { id: 'a', name: 'get_tide', arguments: '{"port": "Vi' },
    { tools },
  )
  assert.deepEqual(rest, { status: 'rejected', name: 'get_tide', id: 'a', reason: 'cut_off' })
  assert.match(message, /cut off/)
  assert.throws(() => repairToolCall({ function: {} }, { tools }), { code: 'INVALID_ARGS' })
})

test('what is emitted in any dialect is recovered', () => {
  const call = { name: 'get_tide', arguments: { port: 'Vigo 😀', days: 2n ** 64n } }
  const dialects = listDialects()
  assert.ok(dialects.length >= 30)
  for (const { id } of dialects) {
    const { calls } = recoverToolCalls(emitToolCalls([call], id, { tools }), { tools })
    assert.deepEqual(
      calls.map(({ name, arguments: value }) => ({ name, arguments: value })),
      [call],
      id,
    )
  }
})

test("calls are emitted as the providers' objects", () => {
  const calls = [{ name: 'get_tide', json: '{"days":18446744073709551616}' }]
  const [{ id, ...block }] = emitToolCalls(calls, 'anthropic')
  assert.match(id, /^toolu_/)
  assert.deepEqual(block, { type: 'tool_use', name: 'get_tide', input: { days: 2n ** 64n } })
  assert.deepEqual(emitToolCalls(calls, 'openai')[0].function, { name: 'get_tide', arguments: calls[0].json })
  assert.deepEqual(emitToolCalls([], 'openai'), [])
  assert.throws(() => emitToolCalls([{ name: 'get_tide', json: '[]' }], 'hermes'), { code: 'INVALID_ARGS' })
})

test('a custom dialect is read and written, as it is now', () => {
  const customDialects = [{ id: 'mine', open: ['<<run {name}>>'], close: ['<<end>>'], body: { object: {} } }]
  const [call] = recoverToolCalls('<<run get_tide>>{port: "Vigo"}<<end>>', { tools, customDialects }).calls
  assert.equal(call.dialect, 'mine')
  customDialects[0].close = ['<<done>>']
  assert.match(emitToolCalls([call], 'mine', { customDialects }), /^<<run get_tide>>{.*}<<done>>$/)
})
