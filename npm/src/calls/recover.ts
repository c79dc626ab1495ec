import { type OptionRules, checkOptions, checkText, describe, isObject, isRecord } from '../arguments.js'
import { engine } from '../engine.js'
import { TrueupError } from '../errors.js'
import { Snapshot } from '../snapshot.js'
import { CALL_OPTIONS, Setting, type ToolCallOptions } from './options.js'
import { type Rejection, type ToolCall, type Turn, readRejection, readToolCall, readTurn } from './results.js'

/**
 * Takes a model's raw output apart into calls that are safe to run, attempts that are not, content and
 * reasoning. The dialect is detected.
 */
export function recoverToolCalls(text: string, options: ToolCallOptions): Turn {
  checkText(text)
  checkOptions(options, CALL_OPTIONS)
  return recoverTurn(text, new Setting(options))
}

export function recoverTurn(text: string, setting: Setting, stop?: string): Turn {
  const turn = engine.use((core) => {
    const [tools, options, dialects] = setting.indicesIn(core, stop)
    return readTurn(
      core.call(text, (exports, length) => exports.recover_tool_calls(length, tools, options, dialects)),
    )
  })
  return setting.tools.refinedTurn(turn)
}

/** A call that the provider has already split out. */
export interface SplitCall {
  name: string
  /** The model's text, or the object that the provider has parsed from it. */
  arguments: string | object
  id?: string | null | undefined
}

export type RepairOptions = Pick<ToolCallOptions, 'tools' | 'stop' | 'toolChoice' | 'effort' | 'everyRepair'>

/** The places of `repairs` are in the text of the arguments. */
export type ToolCallRepair =
  | ({ status: 'resolved' } & Omit<ToolCall, 'dialect' | 'span'>)
  | ({ status: 'rejected' } & Omit<Rejection, 'span'>)

const REPAIR_OPTIONS: OptionRules<RepairOptions> = {
  tools: CALL_OPTIONS.tools,
  stop: CALL_OPTIONS.stop,
  toolChoice: CALL_OPTIONS.toolChoice,
  effort: CALL_OPTIONS.effort,
  everyRepair: CALL_OPTIONS.everyRepair,
}

/** Repairs a call's name and arguments. Correct arguments come back unchanged in `json`, as does the id. */
export function repairToolCall(call: SplitCall, options: RepairOptions): ToolCallRepair {
  checkCall(call)
  checkOptions(options, REPAIR_OPTIONS)
  const request = `${argumentsText(call.arguments)}\n${JSON.stringify([call.id ?? '', call.name])}`
  const setting = new Setting(options)
  const found = engine.use((core) => {
    const [tools, others] = setting.indicesIn(core)
    const reply = core.call(request, (exports, length) => exports.repair_tool_call(length, tools, others))
    return reply.flag() ? readToolCall(reply) : readRejection(reply)
  })
  const outcome = 'json' in found ? setting.tools.refined(found) : found
  if ('json' in outcome) {
    const { id, name, json, repairs } = outcome
    return { status: 'resolved', id, name, arguments: outcome.arguments, json, repairs }
  }
  const { span: _span, ...rejection } = outcome
  return { status: 'rejected', ...rejection }
}

export function checkCall(call: { name: string; id?: string | null | undefined }): void {
  if (isObject(call) && typeof call.name === 'string' && typeof (call.id ?? '') === 'string') return
  const message = `a call must be { name, arguments, id? }, with strings for its name and id; found ${describe(call)}`
  throw new TrueupError('INVALID_ARGS', message)
}

export function argumentsText(value: unknown): string {
  if (typeof value === 'string') return value
  if (isRecord(value) || Array.isArray(value)) return new Snapshot(value).json
  throw new TrueupError(
    'INVALID_ARGS',
    `a call's arguments must be text or an object, not ${describe(value)}`,
  )
}
