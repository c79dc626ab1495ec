// From whatever a caller passes as tools to compiled ones inside the engine.

import { describe, isObject, isRecord } from '../arguments.js'
import { engine } from '../engine.js'
import { TrueupError } from '../errors.js'
import { Snapshot, cachedByContent } from '../snapshot.js'
import { type StandardSchema, exportJsonSchema, isStandardSchema, refine } from '../standard-schema.js'
import { Store, Stored } from '../store.js'
import { escapeSurrogates } from '../surrogates.js'
import { type DisabledTool, type Rejection, type ToolCall, type Turn, readDisabledTool } from './results.js'

/**
 * OpenAI, Anthropic or MCP declarations: an array, an object with one under `tools`, or the JSON text of
 * either. A tool is taken to change things unless it has `effects: 'read_only'` or MCP's `readOnlyHint`.
 */
export type Tools = CompiledTools | readonly object[] | { readonly tools: readonly object[] } | string

declare const compiled: unique symbol

/** What {@link compileTools} returns. It needs no freeing. */
export interface CompiledTools {
  readonly [compiled]: true
  /** The declarations that cannot be used. */
  readonly disabled: readonly DisabledTool[]
}

const store = new Store('compile_tools')

export class Toolset extends Stored {
  /** The Standard Schema of each tool that was declared with one. */
  readonly #standards: ReadonlyMap<unknown, StandardSchema>

  constructor(json: string, standards: ReadonlyMap<unknown, StandardSchema> = new Map()) {
    super(store, json)
    this.#standards = standards
  }

  get disabled(): DisabledTool[] {
    return engine.use((core) => {
      const index = this.indexIn(core)
      return core.call('', (exports) => exports.disabled_tools(index)).list(readDisabledTool)
    })
  }

  /** Holds a call to its Standard Schema's own checks, and applies its transforms. */
  refined(call: ToolCall): ToolCall | Rejection {
    const standard = this.#standards.get(call.name)
    if (!standard) return call
    const verdict = refine(standard, call.arguments)
    if ('value' in verdict) return { ...call, arguments: verdict.value as ToolCall['arguments'] }
    const faults = verdict.errors.map(
      ({ instancePath, message }) => `${instancePath && `${instancePath}: `}${message}`,
    )
    return {
      name: call.name,
      id: call.id,
      reason: 'invalid_arguments',
      message: faults.join('; '),
      span: call.span,
    }
  }

  refinedTurn(turn: Turn): Turn {
    if (this.#standards.size === 0) return turn
    const outcomes = turn.calls.map((call) => this.refined(call))
    const rejected = [...turn.rejected, ...outcomes.filter((outcome) => 'reason' in outcome)]
    return { ...turn, calls: outcomes.filter((outcome) => 'json' in outcome), rejected }
  }
}

/** Compiles declarations now, so that each use costs nothing more. Later changes to them have no effect. */
export function compileTools(declarations: Tools): CompiledTools {
  const toolset = prepareTools(declarations)
  engine.use((core) => toolset.indexIn(core))
  return toolset as unknown as CompiledTools
}

const prepareObject = cachedByContent((tools) => {
  const snapshot = new Snapshot(tools, (part) => (isStandard(part) ? exportJsonSchema(part) : undefined))
  return { made: new Toolset(snapshot.json, standardsIn(isRecord(tools) ? tools['tools'] : tools)), snapshot }
})

/** The tools that were passed inline, as they are now. */
export function prepareTools(tools: Tools): Toolset {
  if (tools instanceof Toolset) return tools
  if (typeof tools === 'string') return new Toolset(escapeSurrogates(tools))
  if (Array.isArray(tools) || isRecord(tools)) return prepareObject(tools)
  const message = `tools must be an array of declarations or compiled tools, not ${describe(tools)}`
  throw new TrueupError('INVALID_ARGS', message, { option: 'tools' })
}

function standardsIn(declarations: unknown): Map<unknown, StandardSchema> {
  const standards = new Map<unknown, StandardSchema>()
  for (const declaration of Array.isArray(declarations) ? declarations : []) {
    const { name, parameters, input_schema, inputSchema } = declaration?.function ?? declaration ?? {}
    const schema: unknown = parameters ?? input_schema ?? inputSchema
    if (isStandard(schema)) standards.set(name, schema)
  }
  return standards
}

function isStandard(value: unknown): value is StandardSchema {
  // A schema of plain data may have a property of that name.
  return isObject(value) && isStandardSchema(value) && typeof value['~standard']?.validate === 'function'
}
