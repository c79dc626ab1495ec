// Checked by tsc against the installed package. It is never run.

import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { type } from 'arktype'
import { type CompiledSchema, type ErrorCode, compileSchema, recover, validate } from 'trueup'
import {
  compileTools,
  createRecoveryStream,
  createToolCallStream,
  emitToolCalls,
  repairToolCall,
} from 'trueup'
import { callTool } from 'trueup/tools'
import * as v from 'valibot'
import { z } from 'zod'

export const compiled: CompiledSchema<{ n: number }> = compileSchema(z.object({ n: z.number() }))
export const path: string | undefined = validate('1', { type: 'string' }).errors[0]?.instancePath
export const code: ErrorCode = 'REF_CYCLE'
// @ts-expect-error: no such code
export const unknownCode: ErrorCode = 'REF_LOOP'
// @ts-expect-error: no such option
compileSchema({}, { assertFormat: true })

for (const result of [
  recover('', { schema: compiled }),
  recover('', { schema: z.object({ n: z.string().transform(Number) }) }),
  recover('', { schema: toStandardJsonSchema(v.object({ n: v.number() })) }),
  recover('', { schema: type({ n: 'number' }) }),
  recover<{ n: number }>('', { schema: { type: 'object' }, effort: 'deep' }),
]) {
  // @ts-expect-error: only `resolved` has a value
  void result.value
  if (result.status === 'resolved') result.value.n satisfies number
}

const untyped = recover('', { schema: { type: 'object' } })
// @ts-expect-error: a JSON Schema gives no type
if (untyped.status === 'resolved') void untyped.value.n
// @ts-expect-error: no such effort
recover('', { effort: 'high' })

export const digest: string = (await callTool('hash_text', { text: 'a', algorithm: 'md5' })).result.digest
export const unknownResult: unknown = (await callTool(String('any'), {})).result
// @ts-expect-error: no such algorithm
await callTool('hash_text', { text: 'a', algorithm: 'md4' })
// @ts-expect-error: path is required
await callTool('json_query', { text: '1' })
// @ts-expect-error: no such limit
await callTool('json_minify', { text: '1' }, { maxBytes: 1 })

const tools = compileTools([{ name: 'note' }])
const { calls } = createToolCallStream({ tools, toolChoice: { type: 'tool', name: 'note' } }).end({
  stop: null,
})
export const emitted: [string, string | undefined] = [
  emitToolCalls(calls, 'hermes'),
  emitToolCalls(calls, 'openai')[0]?.function.arguments,
]
const repair = repairToolCall({ name: 'note', arguments: '{}' }, { tools })
// @ts-expect-error: only a resolved call has arguments
void repair.arguments
if (repair.status === 'rejected') repair.message satisfies string
// @ts-expect-error: the tools are required
createToolCallStream({})
const streamed = createRecoveryStream({ schema: compiled }).end()
if (streamed.status === 'resolved') streamed.value.n satisfies number
