// The adapter under the real LangChain, with its fake models.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { AIMessage, AIMessageChunk, defaultToolCallParser } from '@langchain/core/messages'
import { OutputParserException } from '@langchain/core/output_parsers'
import { fakeModel } from '@langchain/core/testing'
import { tool } from '@langchain/core/tools'
import { FakeListChatModel } from '@langchain/core/utils/testing'
import { createAgent } from 'langchain'
import { TrueupOutputParser, repairToolCalls, trueupMiddleware } from 'trueup/langchain'
import { z } from 'zod'

const schema = z.object({
  city: z.string().refine((city) => city !== 'Atlantis'),
  max_days: z.int().optional(),
})
const tools = [
  tool(({ city }) => `Rain in ${city}`, { name: 'get_forecast', description: 'Forecast', schema }),
]
const parser = new TrueupOutputParser({ schema })
const chainSaying = (reply) => new FakeListChatModel({ responses: [reply] }).pipe(parser)
const summary = (calls) => calls.map(({ id, name, args }) => [id, name, args])

/** As OpenAI's integration builds a message: calls whose arguments do not parse become invalid ones. */
function replyCalling(...calls) {
  const written = calls.map(([name, text], index) => ({
    id: `c${index}`,
    type: 'function',
    function: { name, arguments: text },
  }))
  const message = new AIMessage({ content: '', id: 'reply' })
  ;[message.tool_calls, message.invalid_tool_calls] = defaultToolCallParser(written)
  message.additional_kwargs = { tool_calls: written }
  return message
}

test('the parser recovers a reply, whole, streamed or in content blocks', async () => {
  const reply = "Sure!\n```json\n{city: 'Oslo', maxDays: '3',}\n```"
  const expected = { city: 'Oslo', max_days: 3 }
  assert.deepEqual(await chainSaying(reply).invoke('Hello'), expected)
  const values = []
  for await (const value of await chainSaying(reply).stream('Hello')) values.push(value)
  assert.deepEqual(values, [expected])
  const content = [
    { type: 'reasoning', reasoning: '{"city": "Bergen"}' },
    { type: 'text', text: reply },
  ]
  assert.deepEqual(await parser.invoke(new AIMessage({ content })), expected)
})

test('the parser throws what can go back to the model', async () => {
  for (const [reply, reason] of [
    ['{"city": "Osl', /incomplete/],
    ['{"city": "Atlantis"}', /unresolved: \/city/],
  ]) {
    await assert.rejects(chainSaying(reply).invoke('Hello'), (error) => {
      assert.match(error.observation, reason)
      return error instanceof OutputParserException && error.llmOutput === reply
    })
  }
})

test('the format instructions hold the schema', () => {
  assert.deepEqual(JSON.parse(parser.getFormatInstructions().split('\n')[1]).required, ['city'])
  assert.equal(new TrueupOutputParser().getFormatInstructions(), 'Answer with JSON only.')
})

test('invalid calls are mended in the order of the model, and the rest say why', () => {
  const message = replyCalling(
    ['getForecast', "{city: 'Oslo'}"],
    ['get_forecast', '{"city": "Turku", "maxDays": "2"}'],
    ['get_forecast', "{city: 'Oslo', max_days: 'soon'}"],
    ['get_forecast', '{"city": "Osl'],
    ['get_forecast', '{"town": 1}'],
  )
  const repaired = repairToolCalls(message, { tools })
  assert.deepEqual(summary(repaired.tool_calls), [
    ['c0', 'get_forecast', { city: 'Oslo' }],
    ['c1', 'get_forecast', { city: 'Turku', max_days: 2 }],
    ['c4', 'get_forecast', { town: 1 }],
  ])
  assert.deepEqual(summary(repaired.invalid_tool_calls), summary(message.invalid_tool_calls.slice(1)))
  assert.match(repaired.invalid_tool_calls[0].error, /max_days/)
  assert.deepEqual([repaired.id, message.invalid_tool_calls.length], ['reply', 3])
})

test('only a read-only tool gets a spelling mended', () => {
  const message = replyCalling(['get_forcast', "{city: 'Oslo'}"])
  assert.equal(repairToolCalls(message, { tools }).tool_calls.length, 0)
  assert.equal(repairToolCalls(message, { tools, readOnly: ['get_forecast'] }).tool_calls.length, 1)
})

test('a streamed call that LangChain closed for the model becomes invalid', () => {
  const piece = (fields) => new AIMessageChunk({ content: '', tool_call_chunks: [{ index: 0, ...fields }] })
  const message = piece({ id: 'c0', name: 'get_forecast', args: '{"city": ' }).concat(piece({ args: '"Osl' }))
  assert.deepEqual(message.tool_calls[0].args, { city: 'Osl' })
  const repaired = repairToolCalls(message, { tools })
  assert.deepEqual([repaired.tool_calls, repaired.invalid_tool_calls[0].args], [[], '{"city": "Osl'])
  assert.deepEqual(repairToolCalls(message.concat(piece({ args: 'o"}' })), { tools }).tool_calls[0].args, {
    city: 'Oslo',
  })
})

test('an integer is never rounded to mend a call', () => {
  const declared = [{ name: 'get_order', input_schema: { properties: { id: { type: 'integer' } } } }]
  const repaired = repairToolCalls(replyCalling(['get_order', '{id: 9007199254740993}']), { tools: declared })
  assert.match(repaired.invalid_tool_calls[0].error, /too large/)
})

test('standard content blocks follow the calls', () => {
  const invalid = { type: 'invalid_tool_call', id: 'c0', name: 'get_forecast', args: "{city: 'Oslo'}" }
  const message = new AIMessage({
    content: [invalid],
    invalid_tool_calls: [invalid],
    response_metadata: { output_version: 'v1' },
  })
  assert.deepEqual(repairToolCalls(message, { tools }).contentBlocks, [
    { ...invalid, type: 'tool_call', args: { city: 'Oslo' } },
  ])
})

test('an agent runs the mended call', async () => {
  const model = fakeModel()
    .respond(replyCalling(['get_forecast', "{city: 'Oslo',}"]))
    .respond(new AIMessage('Take a coat.'))
  const agent = createAgent({ model, tools, middleware: [trueupMiddleware()] })
  const { messages } = await agent.invoke({ messages: 'Hello' })
  assert.deepEqual(
    messages.map(({ text }) => text),
    ['Hello', '', 'Rain in Oslo', 'Take a coat.'],
  )
})
