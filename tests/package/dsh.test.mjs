// The dsh plugin's stream, chunk by chunk. tests/dsh runs it inside the real dsh.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { apply } from 'trueup/dsh'

const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] }
const REQUEST = { sessionId: 's', messages: [], tools: [{ name: 'read', description: '', parameters }] }
const LEAK = '<tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>'

const listeners = {}
const tools = []
apply({
  tools: { register: (tool) => tools.push(tool) },
  get: () => undefined,
  on: (name, listener) => (listeners[name] = listener),
})

const finish = (kind, code) => ({ type: 'finish', reason: { kind, failure: { code } }, replayState: {} })
const textChunks = (pieces, index = 0) => [
  { type: 'block-start', index, blockType: 'text' },
  ...pieces.map((text) => ({ type: 'text-delta', index, text })),
  { type: 'block-end', index, block: { type: 'text', text: pieces.join('') } },
]
const callChunks = (text, index = 0) => [
  { type: 'block-start', index, blockType: 'tool-call' },
  { type: 'tool-call-delta', index, id: 'c', name: 'read', argumentsDelta: text },
  { type: 'block-end', index, block: { type: 'tool-call', id: 'c', name: 'read', arguments: text } },
]
const textOf = (chunks) => chunks.map((chunk) => chunk.text ?? '').join('')
const blocksOf = (chunks) => chunks.flatMap((chunk) => chunk.block ?? [])

/** What comes out, and the text that had come out each time the next chunk was asked for. */
async function relay(chunks, request = REQUEST, out = []) {
  const seen = []
  async function* source() {
    for (const chunk of chunks) {
      if (chunk instanceof Error) throw chunk
      yield chunk
      seen.push(textOf(out))
    }
  }
  for await (const chunk of listeners['llm/stream'](request, source)) out.push(chunk)
  return { out, seen }
}

test('the tools may run side by side', () => {
  assert.equal(tools.filter((tool) => tool.isConcurrencySafe({})).length, 31)
})

test('a correct reply passes as the very same chunks', async () => {
  const chunks = [...textChunks(['Reading', ' it.']), ...callChunks('{ "path":"a" }', 1)]
  chunks.push({ type: 'usage' }, finish('tool-calls'))
  const { out } = await relay(chunks)
  assert.deepEqual(out, chunks)
  for (const index of [2, 3, 5, 6, 8]) assert.equal(out[index], chunks[index])
})

test('ordinary text goes out before the next chunk is asked for', async () => {
  const pieces = ['Use', ' a < b', ' and', ' `x[0]` or', ' so.', '\n\n1. 你好', ', "quoted" ', 'text.']
  const { seen } = await relay([...textChunks(pieces), finish('stop')])
  for (const count of pieces.keys()) assert.equal(seen[count + 1], pieces.slice(0, count + 1).join(''))
})

test('text after markup goes on streaming', async () => {
  const pieces = ['<think>', 'Hm.', '</think>', LEAK, '\nThat was', ' the form.']
  const { seen } = await relay([...textChunks(pieces), finish('stop')])
  assert.equal(seen[pieces.length], pieces.join(''))
})

test('however it is split, a reply loses only the calls that end it', async () => {
  const list =
    '[TOOL_CALLS] [{"name": "read", "arguments": {"path": "a"}}, {"name": "read", "arguments": {"path": "b"}}]'
  for (const [kept, markup, calls] of [
    ['Let me look 😀.\n', LEAK, 1],
    ['', `${LEAK}\n${LEAK}<|im_end|>`, 2],
    ['One moment.\n', list, 2],
    ['One moment.\n', '[read(path="a"), read(path="b")]', 2],
    ['<think>Hm.</think>', LEAK, 1],
    [`${LEAK} or so.\n`, LEAK, 1],
    [`${list}\nThat is all.`, '', 0],
    [`The tag </think> closes, and <|im_end|> ends. <tool`, '', 0],
  ]) {
    for (const size of [1, 2, 3, 7, 30, 1000]) {
      const pieces = (kept + markup).match(new RegExp(`[^]{1,${size}}`, 'g'))
      const { out } = await relay([...textChunks(pieces), finish('stop')])
      const [texts, others] = [true, false].map((is) =>
        blocksOf(out).filter(({ type }) => (type === 'text') === is),
      )
      assert.deepEqual([textOf(out), textOf(texts), others.length], [kept, kept, calls], `${kept} by ${size}`)
      assert.equal('replayState' in out.at(-1), calls === 0)
    }
  }
})

test('an aborted or broken stream, a title and a request without tools are left alone', async () => {
  const broken = callChunks("{'path': 'a'}")
  for (const [chunks, request] of [
    [[...broken, finish('aborted')]],
    [[...broken, finish('error', 'STREAM_CLOSED')]],
    [[...broken.slice(0, 2), finish('error', 'MALFORMED_RESPONSE')]],
    [[...broken, finish('tool-calls')], { ...REQUEST, purpose: 'session-title' }],
    [[...broken, finish('tool-calls')], { ...REQUEST, tools: [] }],
  ]) {
    assert.deepEqual((await relay(chunks, request)).out, chunks)
  }
})

test('when repair throws, the stream goes on untouched', async (t) => {
  const warn = t.mock.method(console, 'warn', () => {})
  const circular = {}
  circular.items = circular
  const request = { ...REQUEST, tools: [{ name: 'read', parameters: circular }] }
  for (const blocks of [callChunks("{'path': 'a'}"), textChunks(['So: ', LEAK])]) {
    const chunks = [...blocks, { type: 'usage' }, finish('stop')]
    assert.deepEqual((await relay(chunks, request)).out, chunks)
  }
  assert.equal(warn.mock.callCount(), 2)
})

test("the adapter's own error comes after all that was held", async () => {
  const [error, out] = [new Error('lost'), []]
  await assert.rejects(relay([...textChunks(['So <tool_']).slice(0, 2), error], REQUEST, out), error)
  assert.equal(textOf(out), 'So <tool_')
})

test('a reader that stops closes the source', async () => {
  let isClosed = false
  async function* source() {
    try {
      yield* callChunks('{}')
    } finally {
      isClosed = true
    }
  }
  for await (const _ of listeners['llm/stream'](REQUEST, source)) break
  assert.ok(isClosed)
})
