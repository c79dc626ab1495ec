// What the dsh plugin's hook adds to a reply: the same chunks are read with it and without it, in turns.

import assert from 'node:assert/strict'
import { apply } from '../../dist/dsh.js'
import { figure, lowerQuartile, printHeader, printRow, verdict } from '../measure.mjs'

const ROUNDS = 801
/** Short enough that most batches run without being interrupted. */
const BATCH = 5
/** About one token. */
const SMALLEST_FRAGMENT = 4

const listeners = {}
const tools = []
apply({
  tools: { register: ({ name, description, parameters }) => tools.push({ name, description, parameters }) },
  get: () => undefined,
  on: (name, listener) => (listeners[name] = listener),
})
const properties = { file_path: { type: 'string' }, content: { type: 'string' } }
tools.push({ name: 'write', parameters: { type: 'object', properties, required: ['file_path', 'content'] } })
// dsh copies the schemas for each request, so none is known by its identity.
const newRequest = () => ({ sessionId: 's', messages: [], tools: structuredClone(tools) })

const fragments = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'g'))
const ending = (block, kind) => [
  { type: 'block-end', index: 0, block },
  { type: 'usage' },
  { type: 'finish', reason: { kind } },
]

function callReply(text, size) {
  const head = { id: 'call_1', name: 'write' }
  return [
    { type: 'block-start', index: 0, blockType: 'tool-call' },
    ...fragments(text, size).map((argumentsDelta) => ({
      type: 'tool-call-delta',
      index: 0,
      ...head,
      argumentsDelta,
    })),
    ...ending({ type: 'tool-call', ...head, arguments: text }, 'tool-calls'),
  ]
}

function textReply(text, size) {
  return [
    { type: 'block-start', index: 0, blockType: 'text' },
    ...fragments(text, size).map((text) => ({ type: 'text-delta', index: 0, text })),
    ...ending({ type: 'text', text }, 'stop'),
  ]
}

/** Microseconds for each reply, and the last one's block. */
async function timeBatch(hook, chunks, requests) {
  async function* adapter() {
    for (const chunk of chunks) yield chunk
  }
  let block
  const start = performance.now()
  for (const request of requests)
    for await (const chunk of hook(request, adapter)) block = chunk.block ?? block
  return { micros: ((performance.now() - start) * 1000) / requests.length, block }
}

async function row(name, chunks, expected, goal) {
  const [bare, hooked] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    const requests = Array.from({ length: BATCH }, newRequest)
    bare.push((await timeBatch((_, next) => next(), chunks, requests)).micros)
    const { micros, block } = await timeBatch(listeners['llm/stream'], chunks, requests)
    assert.equal(block.arguments ?? block.text, expected)
    hooked.push(micros)
  }
  const added = lowerQuartile(hooked) - lowerQuartile(bare)
  const cells = [lowerQuartile(bare), added].map((micros) => `${figure(micros)} µs`)
  printRow(name, chunks.length, ...cells, goal ? verdict(`${goal} µs`, added < goal) : '')
}

const lines = Array.from({ length: 23 }, (_, line) => `const item${line} = await load("item-${line}.json")\n`)
const correct = JSON.stringify({ file_path: 'src/items.js', content: lines.join('') })
const prose = 'The loader reads each item once, and `load` keeps it (see "Caching" below). '.repeat(14)

printHeader('Reply', 'Chunks', 'Without the hook', 'The hook adds', 'Goal')
for (const size of [correct.length, 32, SMALLEST_FRAGMENT]) {
  await row('Correct 1 KB call', callReply(correct, size), correct, 50)
}
await row('1 KB call with a trailing comma', callReply(`${correct.slice(0, -1)},}`, 32), correct)
await row('1 KB of ordinary text', textReply(prose, SMALLEST_FRAGMENT), prose)
