import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createRecoveryStream, createToolCallStream, recover, recoverToolCalls } from 'trueup'
import { chunkings, loadCases } from './cases.mjs'

const tools = [{ name: 'note', input_schema: { properties: { text: { type: 'string' } } } }]
const SURROGATES = '😀𝄞 \ud83d x \ude00 \uec80 \ud83d'

test('any chunking of JSON ends in the whole-text result', () => {
  for (const { input, schema } of [...loadCases('recovery'), { input: `['${SURROGATES}']` }]) {
    for (const chunks of chunkings(input)) {
      const stream = createRecoveryStream({ schema })
      for (const chunk of chunks) stream.push(chunk)
      assert.deepEqual(stream.end(), recover(input, { schema }))
    }
  }
})

test('the partial value is one object that grows into the whole value', () => {
  const text = `Here: {"a": [1, -20.5, [], {"b": null}], "__proto__": {"big": 12345678901234567890}, "s": "${SURROGATES}\\n\\u00e9\\ud83d\\ude00", 'c': True}`
  const { value } = recover(text)
  for (const chunks of chunkings(text)) {
    const stream = createRecoveryStream()
    const seen = new Set()
    for (const chunk of chunks) {
      const partial = stream.push(chunk)
      assert.ok(value.s.startsWith(partial?.s ?? ''), partial?.s)
      if (partial !== undefined) seen.add(partial)
    }
    assert.deepEqual([...seen], [value])
  }
})

test('the partial value shows an unfinished string, and nothing before there is a value', () => {
  const stream = createRecoveryStream()
  assert.equal(stream.push('Sure: '), undefined)
  assert.deepEqual(stream.push('{"city": "Tur'), { city: 'Tur' })
  assert.equal(stream.end().status, 'incomplete')
  assert.throws(() => stream.push('ku"}'), { code: 'INVALID_ARGS', message: /ended/ })
})

test('any chunking of a turn releases only its own text, and ends in the whole-text result', () => {
  const input = `${SURROGATES}<tool_call>{"name": "note", "arguments": {"text": "${SURROGATES}"}}</tool_call>\ud83d`
  for (const item of [...loadCases('tool-calls'), { input, tools }]) {
    const whole = recoverToolCalls(item.input, { tools: item.tools })
    for (const chunks of chunkings(item.input)) {
      const stream = createToolCallStream({ tools: item.tools })
      let [last, joined] = [undefined, '']
      for (const chunk of chunks) {
        last = stream.push(chunk)
        joined = (last.delta.startsOver ? '' : joined) + last.delta.content
        assert.equal(last.content, joined)
      }
      assert.ok(whole.content.startsWith(joined), item.input)
      assert.ok(whole.reasoning.startsWith(last?.reasoning ?? ''), item.input)
      assert.deepEqual(stream.end(), whole)
    }
  }
})

test('text is released at once, and what may be markup is held back', () => {
  const stream = createToolCallStream({ tools })
  const delta = { content: 'One moment.', reasoning: 'Hm.', startsOver: false }
  assert.deepEqual(stream.push('<think>Hm.</think>One moment.<tool'), {
    content: 'One moment.',
    reasoning: 'Hm.',
    delta,
  })
  assert.equal(stream.push('_call>{"name": "note", "arguments": {"text": "a').delta.content, '')
  assert.deepEqual(
    stream.end({ stop: 'length' }).rejected.map(({ reason }) => reason),
    ['cut_off'],
  )
})

const chat = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] })
const fragment = (text, name) =>
  chat({ tool_calls: [{ index: 0, id: name && 'call_1', function: { name, arguments: text } }] })

test("a provider's events are taken as objects or as text, even when they split a pair", () => {
  const events = [
    ...'é😀 ok.'.split('').map((content) => chat({ content })),
    fragment('', 'note'),
    ...`{"text": "😀\\\\ud83d",}`.split('').map((unit) => fragment(unit)),
    chat({}, 'tool_calls'),
  ]
  for (const push of [
    (stream, event) => stream.push(event),
    (stream, event) => stream.pushEvent(`data: ${JSON.stringify(event)}\n\n`),
  ]) {
    const stream = createToolCallStream({ tools })
    assert.equal(events.map((event) => push(stream, event)).at(-1).content, 'é😀 ok.')
    const { calls, content } = stream.end()
    assert.deepEqual([content, calls[0].id, calls[0].arguments], ['é😀 ok.', 'call_1', { text: '😀\\ud83d' }])
  }
})

test('the stop reason given at the end overrides that of the events', () => {
  for (const [stop, calls] of [
    [undefined, 1],
    ['length', 0],
  ]) {
    const stream = createToolCallStream({ tools })
    for (const event of [fragment('', 'note'), chat({}, 'tool_calls')]) stream.push(event)
    assert.equal(stream.end({ stop }).calls.length, calls)
  }
})
