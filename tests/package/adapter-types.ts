// Checked by tsc against the installed package. It is never run.

import { type LanguageModel, generateText, tool, wrapLanguageModel } from 'ai'
import { createAgent } from 'langchain'
import { createToolCallRepair, recoveredObject, trueupMiddleware } from 'trueup/ai-sdk'
import { TrueupOutputParser, trueupMiddleware as agentMiddleware } from 'trueup/langchain'
import { z } from 'zod'

declare const model: Extract<LanguageModel, { specificationVersion: 'v4' }>
const schema = z.object({ n: z.number() })

const { output, staticToolCalls } = await generateText({
  model: wrapLanguageModel({ model, middleware: trueupMiddleware({ readOnly: ['count'] }) }),
  prompt: '',
  tools: { count: tool({ inputSchema: schema }) },
  repairToolCall: createToolCallRepair(),
  output: recoveredObject({ schema }),
})
output.n satisfies number
staticToolCalls[0].input.n satisfies number
// @ts-expect-error: the schema has no such property
void output.m

const parsed = await new TrueupOutputParser({ schema }).invoke('')
parsed.n satisfies number
// @ts-expect-error: the schema has no such property
void parsed.m

createAgent({ model: '', middleware: [agentMiddleware()] })
