// The results of recovering tool calls, and how each is read. `bindings-js/src/results.rs` writes them.

import type { Reply } from '../reply.js'
import { type Repair, readRepair, readValue } from '../results.js'
import type { DialectId } from './dialects.js'

/** A model's turn, taken apart. */
export interface Turn {
  /** The calls that are safe to run, in order. */
  calls: ToolCall[]
  /** The attempts that are not. */
  rejected: Rejection[]
  /** The text for the reader, without markup or reasoning. */
  content: string
  /** The text of the reasoning blocks. */
  reasoning: string
  /** The declarations that could not be used, if there are any. */
  disabled?: DisabledTool[]
}

/** A whole call to a declared tool, with arguments that fit its schema. */
export interface ToolCall {
  /** The model's own id, or else one derived from the text, in the shape that the dialect demands. */
  id: string
  /** The name as it was declared. */
  name: string
  /** An integer beyond 2^53 is a `bigint`, and `__proto__` is an ordinary key. */
  arguments: Record<string, unknown>
  /** The arguments as exact JSON: the model's own text where that needed no repair. */
  json: string
  /** `provider` for a call that the provider had split out. */
  dialect: DialectId | 'provider'
  repairs: Repair[]
  span: Span
}

/** Indices into the text. Both are 0 for a call that the provider had split out. */
export interface Span {
  start: number
  end: number
}

/** A call that must not run. */
export interface Rejection {
  /** The tool's name, as far as it could be read. */
  name?: string
  /** The id that the provider gave the call, which the tool's result must quote. */
  id?: string
  reason: RejectionReason
  /** Why, in words that the model can act on. */
  message: string
  span: Span
}

export type RejectionReason =
  | 'cut_off'
  | 'malformed'
  | 'unknown_tool'
  | 'disabled_tool'
  | 'invalid_arguments'
  | 'ambiguous'
  | 'tool_choice'
  | 'dialect'

/** A declaration that cannot be used. The other tools work all the same. */
export interface DisabledTool {
  name?: string
  message: string
}

export function readTurn(reply: Reply): Turn {
  const turn: Turn = {
    calls: reply.list(readToolCall),
    rejected: reply.list(readRejection),
    content: reply.text(),
    reasoning: reply.text(),
  }
  const disabled = reply.list(readDisabledTool)
  if (disabled.length > 0) turn.disabled = disabled
  return turn
}

export function readToolCall(reply: Reply): ToolCall {
  const json = reply.text()
  const value = readValue(reply, json) as ToolCall['arguments']
  return {
    id: reply.text(),
    name: reply.text(),
    arguments: value,
    json,
    dialect: reply.text(),
    repairs: reply.list(readRepair),
    span: readSpan(reply),
  }
}

export function readRejection(reply: Reply): Rejection {
  return {
    ...(reply.flag() && { name: reply.text() }),
    ...(reply.flag() && { id: reply.text() }),
    reason: reply.text() as RejectionReason,
    message: reply.text(),
    span: readSpan(reply),
  }
}

export function readDisabledTool(reply: Reply): DisabledTool {
  return { ...(reply.flag() && { name: reply.text() }), message: reply.text() }
}

function readSpan(reply: Reply): Span {
  return { start: reply.number(), end: reply.number() }
}
