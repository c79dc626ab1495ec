// The process of the area `lifetime`.

import assert from 'node:assert/strict'
import { setImmediate } from 'node:timers/promises'
import {
  compileSchema,
  compileTools,
  createRecoveryStream,
  createToolCallStream,
  emitToolCalls,
  recover,
  recoverToolCalls,
  repairToolCall,
  validate,
} from '../dist/index.js'
import { callTool } from '../dist/tools.js'
import { WORDS, call, manyTools, records } from './inputs.mjs'
import { figure, printHeader, printRow, verdict } from './measure.mjs'

const CALLS = 1_000_000
const REPORTS = 5

const turn = manyTools(3)
const list = records(2000, WORDS.Chinese, { damaged: true })
const newSchema = (n) => ({ ...call.schema, title: `schema ${n}` })
const newTools = (n) => [...turn.tools, { name: `tool_${n}` }]
const refuses = (code, run) => assert.throws(run, { code })
const hasCity = ({ city }) => assert.equal(city, call.value.city)

const JOBS = [
  () => hasCity(recover(call.text, { schema: call.schema }).value),
  (n) => hasCity(recover(call.text, { schema: newSchema(n) }).value),
  (n) => assert.equal(validate(`${n}`, compileSchema({ minimum: n, pattern: `^a{${n}}` })).valid, true),
  () => assert.equal(recover(list.text, { schema: list.schema }).status, 'resolved'),
  (n) => assert.equal(recover(list.text.slice(0, 30 + (n % 900))).status, 'incomplete'),
  () => assert.equal(recover('{"city": "\ud800"}', { schema: call.schema }).status, 'unresolved'),
  (n) => refuses('INVALID_SCHEMA', () => compileSchema({ type: `type ${n}` })),
  () => refuses('NESTING_TOO_DEEP', () => recover('['.repeat(300))),
  () => hasCity(recoverToolCalls(turn.text, { tools: turn.tools }).calls[0].arguments),
  (n) => assert.equal(recoverToolCalls(turn.text, { tools: compileTools(newTools(n)) }).calls.length, 1),
  (n) =>
    assert.equal(repairToolCall({ name: `f${n}`, arguments: '{' }, { tools: turn.tools }).status, 'rejected'),
  (n) => assert.equal(emitToolCalls([{ name: 'f', arguments: { n } }], 'pythonic'), `[f(n=${n})]`),
  (n) => hasCity(createRecoveryStream({ schema: newSchema(n) }).push(call.text)),
  (n) => assert.ok(createToolCallStream({ tools: newTools(n) }).push(turn.text).content),
  async (n) => assert.equal((await callTool('json_minify', { text: `[ ${n} ]` })).result, `[${n}]`),
  async (n) =>
    assert.ok((await callTool('decode_json', { input: call.text, schema: newSchema(n) })).result.value),
  (n) => assert.rejects(callTool('regex_find', { text: 'a', pattern: `(${n}` }), { code: 'INVALID_PATTERN' }),
]

printHeader('Calls', 'Resident memory', 'JavaScript heap', 'WebAssembly and buffers')
const resident = []
for (let done = 1; done <= CALLS; done++) {
  await JOBS[done % JOBS.length](done)
  if (done % 1000 === 0) await setImmediate()
  if (done % (CALLS / REPORTS) > 0) continue
  globalThis.gc()
  await setImmediate()
  const { rss, heapUsed, external } = process.memoryUsage()
  resident.push(rss)
  printRow(
    done.toLocaleString('en'),
    ...[rss, heapUsed, external].map((bytes) => `${figure(bytes / 1e6)} MB`),
  )
}
const growth = resident.at(-1) / resident[0] - 1
printRow('Growth', `${(growth * 100).toFixed(1)}%`, '', verdict('under 10%', growth < 0.1))
