// The adapter under the real AI SDK, with its mock model.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import {
  NoObjectGeneratedError,
  Output,
  generateText,
  jsonSchema,
  stepCountIs,
  streamText,
  tool,
  wrapLanguageModel,
} from 'ai'
import { MockLanguageModelV4, convertArrayToReadableStream } from 'ai/test'
import { recoverToolCalls } from 'trueup'
import { createToolCallRepair, recoveredObject, trueupMiddleware } from 'trueup/ai-sdk'
import { z } from 'zod'

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } }
const forecast = z.object({
  city: z.string(),
  max_days: z
    .int()
    .refine((days) => days !== 13)
    .optional(),
})
const native = (toolName, input) => ({ type: 'tool-call', toolCallId: 'native', toolName, input })
const LEAKED = "<tool_call>{name: 'getForecast', arguments: {city: 'Turku', max_days: '2'}}</tool_call>"

/** A model that gives the same turn at every step. Its strings are text, streamed three units at a time. */
function modelSaying(parts, unified = 'stop') {
  const finishReason = { unified, raw: unified }
  const streamed = (part, index) => {
    if (typeof part !== 'string') return [part]
    const id = `text-${index}`
    const deltas = part.match(/.{1,3}/gs).map((delta) => ({ type: 'text-delta', id, delta }))
    return [{ type: 'text-start', id }, ...deltas, { type: 'text-end', id }]
  }
  const content = parts.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part))
  return new MockLanguageModelV4({
    doGenerate: async () => ({ content, finishReason, usage, warnings: [] }),
    doStream: async () => ({
      stream: convertArrayToReadableStream([
        ...parts.flatMap(streamed),
        { type: 'finish', finishReason, usage },
      ]),
    }),
  })
}

const wrapped = (model, options) => wrapLanguageModel({ model, middleware: trueupMiddleware(options) })

function toolbox() {
  const ran = []
  const execute = (input) => ran.push(input)
  return { ran, tools: { get_forecast: tool({ inputSchema: forecast, execute }) } }
}

const MODES = {
  async whole(options) {
    const result = await generateText({ prompt: 'Hello', ...options })
    const { text, reasoningText, toolCalls, finishReason, steps } = result
    return { text, reasoningText, toolCalls, finishReason, steps, output: async () => result.output }
  },
  async streamed(options) {
    const result = streamText({ prompt: 'Hello', ...options })
    for await (const part of result.stream) assert.notEqual(part.type, 'error', part.error)
    const steps = await result.steps
    const { text, reasoningText, toolCalls, finishReason } = steps.at(-1)
    return { text, reasoningText, toolCalls, finishReason, steps, output: () => result.output }
  },
}

for (const [mode, run] of Object.entries(MODES)) {
  test(`${mode}: the hook mends a name and arguments, and nothing that is cut off or in doubt`, async () => {
    const attempt = async (name, input, options) => {
      const { ran, tools } = toolbox()
      const model = modelSaying([native(name, input)], 'tool-calls')
      await run({ model, tools, repairToolCall: createToolCallRepair(options) })
      return ran
    }
    assert.deepEqual(await attempt('GetForecast', "{city: 'Oslo', max_days: '3',}"), [
      { city: 'Oslo', max_days: 3 },
    ])
    assert.deepEqual(await attempt('get_forecast', '{"city": "Osl'), [])
    assert.deepEqual(await attempt('get_forecast', "{city: 'Oslo', max_days: '13'}"), [])
    assert.deepEqual(await attempt('get_forcast', '{"city": "Oslo"}'), [])
    assert.deepEqual(await attempt('get_forcast', '{"city": "Oslo"}', { readOnly: ['get_forecast'] }), [
      { city: 'Oslo' },
    ])
  })

  test(`${mode}: a leaked call runs, and the text loses its markup and reasoning`, async () => {
    const { ran, tools } = toolbox()
    const reports = []
    const model = wrapped(modelSaying(['<think>Rain?</think>One ', `moment.${LEAKED}`]), {
      onReport: (report) => reports.push(report),
    })
    const { text, reasoningText, finishReason } = await run({ model, tools })
    assert.deepEqual(ran, [{ city: 'Turku', max_days: 2 }])
    assert.deepEqual([text, reasoningText, finishReason], ['One moment.', 'Rain?', 'tool-calls'])
    assert.deepEqual(
      reports.map(({ type, name }) => [type, name]),
      [['call', 'get_forecast']],
    )
  })

  test(`${mode}: what must not run stays text`, async () => {
    for (const [said, options] of [
      ['Looking.<tool_call>{"name": "get_forecast", "arguments": {"city": "Tur'],
      [`Write it so:\n\`\`\`\n${LEAKED}\n\`\`\`\n`],
      [LEAKED, { toolChoice: 'none' }],
      ['  1 < 2 <tool  \n\n'],
    ]) {
      const { ran, tools } = toolbox()
      const { text } = await run({ model: wrapped(modelSaying([said])), tools, ...options })
      assert.deepEqual([ran, text], [[], said])
    }
  })

  test(`${mode}: a provider's call is repaired, and does not run again from the text`, async () => {
    const { ran, tools } = toolbox()
    // Zod would drop this key in silence, and the hook would never hear of it.
    const call = native('get_forecast', '{"city": "Turku", "maxDays": 2}')
    await run({ model: wrapped(modelSaying([LEAKED, call], 'tool-calls')), tools })
    assert.deepEqual(ran, [{ city: 'Turku', max_days: 2 }])
  })

  test(`${mode}: a call that is repeated in later steps gets a new id`, async () => {
    const { steps } = await run({
      model: wrapped(modelSaying([LEAKED])),
      tools: toolbox().tools,
      stopWhen: stepCountIs(3),
    })
    assert.equal(new Set(steps.map((step) => step.toolCalls[0].toolCallId)).size, 3)
  })

  test(`${mode}: a damaged object is recovered, and one that is cut off is not`, async () => {
    for (const setup of [
      (model) => ({ model: wrapped(model), output: Output.object({ schema: forecast }) }),
      (model) => ({
        model: wrapped(model),
        output: Output.object({ schema: forecast }),
        tools: toolbox().tools,
      }),
      (model) => ({ model, output: recoveredObject({ schema: forecast }) }),
    ]) {
      const output = async (said) => (await run(setup(modelSaying([said])))).output()
      assert.deepEqual(await output("Sure!\n```json\n{city: 'Oslo', maxDays: '3'}\n```"), {
        city: 'Oslo',
        max_days: 3,
      })
      for (const said of ['{"city": "Osl', "{city: 'Oslo', max_days: 13}"])
        await assert.rejects(output(said), NoObjectGeneratedError.isInstance)
    }
  })

  test(`${mode}: the shared cases give the calls and the content that the core gives`, async () => {
    const lines = readFileSync(`${process.env.TRUEUP_CHECKOUT}/tests/cases/tool-calls.jsonl`, 'utf8')
      .trim()
      .split('\n')
    for (const { id, input, tools: declared } of lines.map((line) => JSON.parse(line))) {
      const turn = recoverToolCalls(input, { tools: declared, stop: 'stop' })
      const tools = Object.fromEntries(
        declared.map(({ function: { name, parameters } }) => [
          name,
          tool({ inputSchema: jsonSchema(parameters) }),
        ]),
      )
      const readOnly = declared
        .filter(({ effects }) => effects === 'read_only')
        .map((each) => each.function.name)
      const { toolCalls, text } = await run({ model: wrapped(modelSaying([input]), { readOnly }), tools })
      assert.deepEqual(
        toolCalls.map((call) => [call.toolName, call.input]),
        turn.calls.map((call) => [call.name, JSON.parse(call.json)]),
        id,
      )
      if (turn.rejected.length === 0 && !input.includes('</think>')) assert.equal(text, turn.content, id)
    }
  })
}

test('text streams through before the turn ends', async () => {
  const { textStream } = streamText({
    model: wrapped(modelSaying([`Looking it up.${LEAKED}`])),
    tools: toolbox().tools,
    prompt: 'Hello',
  })
  const pieces = []
  for await (const piece of textStream) pieces.push(piece)
  assert.deepEqual([pieces[0], pieces.join('')], ['Loo', 'Looking it up.'])
})

test('recoveredObject gives partial objects from damaged text', async () => {
  const model = modelSaying(["```json\n{city: 'Reykjavik', max_days: 3}\n```"])
  const { partialOutputStream } = streamText({
    model,
    output: recoveredObject({ schema: forecast }),
    prompt: 'Hello',
  })
  const partials = []
  for await (const partial of partialOutputStream) partials.push(partial)
  assert.ok(
    partials.some(({ city }) => city === 'Reykj'),
    JSON.stringify(partials),
  )
  assert.deepEqual(partials.at(-1), { city: 'Reykjavik', max_days: 3 })
})
