// What becomes of one call, and what the model is told of it.

import { isRecord } from '../arguments.js'
import { type CompiledTools, type Repair, repairToolCall } from '../index.js'
import { repairNote } from '../toolbox.js'
import type { CallBlock } from './harness.js'
import type { Attempt } from './leaks.js'

/** Holds the text of refused arguments that are no JSON object, which strict servers reject in a history. */
export const UNREADABLE = 'trueup_unreadable_arguments'
export const OUT_OF_TOKENS =
  'the reply reached the limit of output tokens, so this call was not run; send it again, in smaller parts if it is long'

export interface Verdict {
  /** The call as it is logged and dispatched. */
  block: CallBlock
  /** Why it must not run. */
  refusal?: string
  /** How it was repaired. */
  note?: string
}

/** `call` has the model's own text. `isRestored` says that the adapter had lost its id or its name. */
export function judgeCall(call: CallBlock, tools: CompiledTools, isRestored: boolean): Verdict {
  const outcome = repairToolCall(call, { tools })
  if (outcome.status === 'rejected') return refuse(call, outcome.message)
  const { name, json, repairs } = outcome
  if (repairs.length === 0 && !isRestored) return { block: call }
  const remark = isRestored ? 'Its id or name was restored.' : ''
  return { block: { ...call, name, arguments: json }, note: noteOf(repairs, remark) }
}

export function judgeLeak(attempt: Attempt, id: string, hasEarlier: boolean): Verdict {
  const block: CallBlock = { type: 'tool-call', id, name: attempt.name ?? '', arguments: '' }
  if ('reason' in attempt) return refuse(block, attempt.message)
  const remark = `It was written as text${hasEarlier ? '; the calls earlier in that text were not run' : ''}.`
  return { block: { ...block, arguments: attempt.json }, note: noteOf(attempt.repairs, remark) }
}

export function refuse(call: CallBlock, refusal: string): Verdict {
  const json = isJsonObject(call.arguments)
    ? call.arguments
    : JSON.stringify({ [UNREADABLE]: call.arguments })
  return { block: { ...call, name: call.name || 'unknown', arguments: json }, refusal }
}

function noteOf(repairs: readonly Repair[], remark: string): string {
  return `${repairNote(repairs)} ${remark}`.trimEnd()
}

function isJsonObject(text: string): boolean {
  try {
    return isRecord(JSON.parse(text))
  } catch {
    return false
  }
}
