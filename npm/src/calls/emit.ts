import { type OptionRules, checkOptions, describe } from '../arguments.js'
import { engine } from '../engine.js'
import { TrueupError } from '../errors.js'
import { readValue } from '../results.js'
import { NONE } from '../store.js'
import { escapeSurrogates } from '../surrogates.js'
import { type DialectId, prepareDialects } from './dialects.js'
import { CALL_OPTIONS, type ToolCallOptions } from './options.js'
import { argumentsText, checkCall } from './recover.js'
import { type Tools, prepareTools } from './toolset.js'

/** A call with both `json` and `arguments`, as a recovered one has, is written from `json`. */
export type CallToEmit = { name: string; id?: string | undefined } & (
  { json: string } | { arguments: object | string }
)

export interface EmitOptions extends Pick<ToolCallOptions, 'customDialects'> {
  /** The tools of whoever will read the text. Tagged values are checked to read back by their schemas. */
  tools?: Tools | undefined
}

export interface OpenAiToolCall {
  id: string
  type: 'function'
  function: { name: string; arguments: string }
}

export interface AnthropicToolUse {
  type: 'tool_use'
  id: string
  name: string
  input: Record<string, unknown>
}

const OPTIONS: OptionRules<EmitOptions> = {
  tools: CALL_OPTIONS.tools,
  customDialects: CALL_OPTIONS.customDialects,
}

/**
 * Writes calls as a provider's objects or as a dialect's text. An id is kept if it has the shape that the
 * format demands, and derived from the calls if not. A value that the dialect cannot spell throws.
 */
export function emitToolCalls(
  calls: readonly CallToEmit[],
  format: 'openai',
  options?: EmitOptions,
): OpenAiToolCall[]
export function emitToolCalls(
  calls: readonly CallToEmit[],
  format: 'anthropic',
  options?: EmitOptions,
): AnthropicToolUse[]
export function emitToolCalls(calls: readonly CallToEmit[], format: DialectId, options?: EmitOptions): string
export function emitToolCalls(
  calls: readonly CallToEmit[],
  format: string,
  options: EmitOptions = {},
): unknown {
  if (!Array.isArray(calls) || typeof format !== 'string') {
    const found = `${describe(calls)} and ${describe(format)}`
    throw new TrueupError('INVALID_ARGS', `emitToolCalls takes an array of calls and a format, not ${found}`)
  }
  checkOptions(options, OPTIONS)
  const request = JSON.stringify([format, Array.from(calls, partsOf)])
  const toolset = options.tools === undefined ? undefined : prepareTools(options.tools)
  const custom = options.customDialects && prepareDialects(options.customDialects)
  const isValue = format === 'openai' || format === 'anthropic'
  return engine.use((core) => {
    const [tools, dialects] = [toolset?.indexIn(core) ?? NONE, custom?.indexIn(core) ?? NONE]
    const reply = core.call(request, (exports, length) =>
      exports.emit_tool_calls(length, tools, dialects, isValue ? 1 : 0),
    )
    return isValue ? readValue(reply, reply.text()) : reply.text()
  })
}

function partsOf(call: CallToEmit): string[] {
  checkCall(call)
  const { json, arguments: value } = call as { json?: unknown; arguments?: unknown }
  return [call.id ?? '', call.name, escapeSurrogates(argumentsText(json ?? value))]
}
