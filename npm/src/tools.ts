// `trueup/tools`: the registry, in a module of its own that is loaded at the first call.

import { host } from '#host'
import type { ToolLimit, ToolMeta, Tools } from '../generated/tools.js'
import { describe, isRecord } from './arguments.js'
import type { Instance } from './engine.js'
import { TrueupError } from './errors.js'
import type { TextView } from './host.js'
import { readValue } from './results.js'
import { Snapshot } from './snapshot.js'
import { ABSENT, type Exports, engine } from './tools-engine.js'

export type { ToolMeta, Tools }
export { type ErrorCode, TrueupError } from './errors.js'

export type ToolName = keyof Tools
export type ToolArguments<Name> = Name extends ToolName ? Tools[Name]['arguments'] : Record<string, unknown>
export type ToolResult<Name> = Name extends ToolName ? Tools[Name]['result'] : unknown
/** Without a limit, a tool takes 64 MiB and clips nothing. */
export type ToolConfig = { [Limit in ToolLimit]?: number | undefined }

export interface ToolReceipt<Result = unknown> {
  result: Result
  meta: ToolMeta
}

export interface ToolDeclaration {
  name: ToolName
  description: string
  inputSchema: Record<string, unknown>
  /** The schema of the whole receipt. */
  outputSchema: Record<string, unknown>
  readOnly: boolean
  /** Its heading in the manual. */
  group: string
  /** The arguments of its example in the manual. */
  example: Record<string, unknown>
}

/** A text up to this length gets room for the worst case, and so is not measured first. */
const UNMEASURED_UNITS = 1 << 20

let inputsByTool: Map<string, string[]> | undefined
const textViews = new WeakMap<ArrayBuffer, TextView>()

/** Runs a tool. A bad argument, malformed text or a passed limit rejects with a {@link TrueupError}. */
export async function callTool<Name extends ToolName | (string & {})>(
  name: Name,
  args: ToolArguments<Name>,
  config?: ToolConfig,
): Promise<ToolReceipt<ToolResult<Name>>> {
  if (typeof name !== 'string' || !isRecord(args)) {
    const found = `${describe(name)} and ${describe(args)}`
    throw new TrueupError('INVALID_ARGS', `callTool takes a name and an object of arguments, not ${found}`)
  }
  const inputs = (inputsByTool ??= engine.use(readInputs)).get(name)
  const texts: string[] = []
  let members = ''
  for (const key of Object.keys(args)) {
    const value = (args as Record<string, unknown>)[key]
    const input = inputs?.indexOf(key) ?? -1
    // A lone surrogate goes as an escape in the JSON, for the core to refuse.
    if (input >= 0 && typeof value === 'string' && value.isWellFormed()) texts[input] = value
    else if (value !== undefined) members += `${members && ','}${JSON.stringify(key)}:${toJson(key, value)}`
  }
  const configJson = config === undefined ? '' : new Snapshot(config).json
  const request = `${inputs ? name : encodeURI(name.toWellFormed())}\n${configJson}\n{${members}}`
  return engine.use((instance) => run(instance, request, texts)) as ToolReceipt<ToolResult<Name>>
}

/** Every tool, with the JSON Schemas of its arguments and of its receipt. */
export async function listTools(): Promise<ToolDeclaration[]> {
  return JSON.parse(engine.use((instance) => instance.call('', (exports) => exports.list_tools()).text()))
}

function readInputs(instance: Instance<Exports>): Map<string, string[]> {
  const reply = instance.call('', (exports) => exports.tool_inputs())
  return new Map(reply.list(() => [reply.text(), reply.list(() => reply.text())]))
}

function toJson(option: string, value: unknown): string {
  // A long list of names or paths is written several times quicker in one go.
  const isText = (item: unknown): boolean => typeof item === 'string'
  if (isText(value) || (Array.isArray(value) && value.every(isText))) return JSON.stringify(value)
  const { json } = new Snapshot(value)
  // NaN and the like would arrive as null, and so as the option's default.
  if (json !== 'null' || value === null) return json
  throw new TrueupError('INVALID_ARGS', `${option} must be JSON, not ${describe(value)}`, { option })
}

function run(instance: Instance<Exports>, request: string, texts: string[]): ToolReceipt {
  const reply = instance.call(request, (exports, length) => {
    const lengths: [number, number] = [ABSENT, ABSENT]
    for (let input = 0; input < texts.length; input++) {
      const text = texts[input]
      if (text === undefined) continue
      const capacity = text.length > UNMEASURED_UNITS ? host.utf8Length(text) : text.length * 3
      const address = exports.reserve_text(input, capacity) >>> 0
      if (address === 0) return exports.refuse_input(capacity)
      lengths[input] = textView(exports.memory.buffer).writeUtf8(text, address, capacity)
    }
    return exports.call_tool(length, lengths[0], lengths[1])
  })
  const text = reply.flag() ? reply.text() : undefined
  const member = text === undefined ? '' : reply.text()
  const receipt = readValue(reply, reply.text()) as ToolReceipt
  if (member) (receipt.result as Record<string, unknown>)[member] = text
  else if (text !== undefined) receipt.result = text
  return receipt
}

function textView(memory: ArrayBuffer): TextView {
  let view = textViews.get(memory)
  if (!view) textViews.set(memory, (view = host.textView(memory)))
  return view
}
