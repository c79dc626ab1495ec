// Tool calls and streams through the npm package. The peer is told the dialect; trueup is not.

import assert from 'node:assert/strict'
import { hermesProtocol, qwen3CoderProtocol } from '@ai-sdk-tool/parser'
import { parse as parsePartial } from 'partial-json'
import {
  compileTools,
  createRecoveryStream,
  createToolCallStream,
  emitToolCalls,
  recoverToolCalls,
  repairToolCall,
} from '../../dist/index.js'
import { WORDS, call, code, flat, records } from '../inputs.mjs'
import {
  compare,
  figure,
  printHeader,
  printRow,
  printTimes,
  printTimesHeader,
  processorMs,
  time,
  verdict,
} from '../measure.mjs'
import { checker } from '../peers.mjs'

const PEER = '@ai-sdk-tool/parser'
const PROTOCOLS = { hermes: hermesProtocol(), 'qwen3-coder-xml': qwen3CoderProtocol() }
const declarations = [
  { type: 'function', name: 'find_hotel', inputSchema: call.schema },
  { type: 'function', name: 'write_file', inputSchema: code(1, 'quotes').schema },
]
const tools = compileTools(declarations)
const checkers = Object.fromEntries(declarations.map(({ name, inputSchema }) => [name, checker(inputSchema)]))

const turn = (dialect, name, value) => ({
  value,
  text: flat(`I will do that now.\n${emitToolCalls([{ name, arguments: value }], dialect)}`),
})
const fileTurn = (dialect, bytes) => {
  const { path, content } = code(bytes, 'quotes').value
  // The peer trims tagged values.
  return turn(dialect, 'write_file', { path, content: content.trim() })
}
const chunked = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'g')).map(flat)

/** The arguments of the peer's call, parsed and checked as trueup's are. */
function argumentsIn(parts) {
  const { toolName, input } = parts.find(({ type }) => type === 'tool-call')
  return checkers[toolName](JSON.parse(input))
}

function streamTurn(chunks) {
  const stream = createToolCallStream({ tools })
  for (const chunk of chunks) stream.push(chunk)
  return stream.end().calls[0].arguments
}

async function peerStreamTurn(protocol, chunks) {
  const events = [...chunks.map((delta) => ({ type: 'text-delta', id: '0', delta })), { type: 'finish' }]
  const parts = []
  for await (const part of ReadableStream.from(events).pipeThrough(
    protocol.createStreamParser({ tools: declarations }),
  ))
    parts.push(part)
  return argumentsIn(parts)
}

function streamJson(chunks) {
  const stream = createRecoveryStream()
  let partial
  for (const chunk of chunks) partial = stream.push(chunk)
  stream.end()
  return partial
}

printTimesHeader()
for (const [dialect, protocol] of Object.entries(PROTOCOLS)) {
  const small = turn(dialect, 'find_hotel', call.value)
  for (const [name, { text, value }, given] of [
    [`${small.text.length} B call`, small, tools],
    [`${small.text.length} B call, tools inline`, small, declarations],
    ['50 KB call', fileTurn(dialect, 5e4), tools],
  ]) {
    compare(`${dialect}, ${name}`, {
      expected: value,
      trueup: () => recoverToolCalls(text, { tools: given }).calls[0].arguments,
      peers: {
        [`${PEER} + Ajv`]: () => argumentsIn(protocol.parseGeneratedText({ text, tools: declarations })),
      },
      goal: 5,
    })
  }
  // The peer's stream is asynchronous and takes seconds, so it is timed once.
  const { text, value } = fileTurn(dialect, 5e4)
  const chunks = chunked(text, 4)
  const start = processorMs()
  const answer = await peerStreamTurn(protocol, chunks)
  const peer = { name: `${PEER} + Ajv`, ms: processorMs() - start }
  assert.deepEqual(answer, value)
  printTimes(
    `${dialect}, 50 KB in 4-character chunks`,
    time(() => streamTurn(chunks), value),
    peer,
    100,
  )
}

const json = records(1e5, WORDS.ASCII, { damaged: false })
const pieces = chunked(json.text, 20)
compare('100 KB of JSON in 20-byte chunks, a value after each', {
  expected: json.value,
  trueup: () => streamJson(pieces),
  peers: {
    'partial-json': () => {
      let [text, partial] = ['', undefined]
      for (const piece of pieces) partial = parsePartial((text += piece))
      return partial
    },
  },
  goal: 100,
})

const split = code(1e3, 'quotes').value
const splitCall = { id: 'call_1', name: 'write_file', arguments: flat(JSON.stringify(split)) }
compare('A correct 1 KB call that the provider split out', {
  expected: split,
  trueup: () => repairToolCall(splitCall, { tools }).arguments,
  peers: { 'JSON.parse + Ajv': () => checkers.write_file(JSON.parse(splitCall.arguments)) },
})

console.log()
printHeader('Ten times the input', 'Times the cost', 'Goal')
const inChunks = (run, size, { text, value }) => {
  const chunks = chunked(text, size)
  return time(() => run(chunks), value)
}
const growing = {
  'JSON in 20-byte chunks': (bytes) =>
    inChunks(streamJson, 20, records(bytes, WORDS.ASCII, { damaged: false })),
}
for (const dialect of Object.keys(PROTOCOLS)) {
  growing[`${dialect}, whole`] = (bytes) => {
    const { text, value } = fileTurn(dialect, bytes)
    return time(() => recoverToolCalls(text, { tools }).calls[0].arguments, value)
  }
  growing[`${dialect}, in 4-character chunks`] = (bytes) => inChunks(streamTurn, 4, fileTurn(dialect, bytes))
}
for (const [name, cost] of Object.entries(growing)) {
  const times = cost(5e5) / cost(5e4)
  printRow(`${name}, 50 KB to 500 KB`, `${figure(times)}x`, verdict('about 10x, at most 15x', times <= 15))
}
