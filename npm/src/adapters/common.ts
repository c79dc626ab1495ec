// Adapters import `trueup` by name, so that one build of them runs on whichever loader the runtime picks.

import type { Effort, Problem } from 'trueup'

export interface CallRepairOptions {
  /** The tools that change nothing. Only these get the bolder repairs, such as a mended spelling. */
  readOnly?: readonly string[] | undefined
  /** `standard` unless given. */
  effort?: Effort | undefined
}

export function declareTool(name: string, inputSchema: unknown, { readOnly }: CallRepairOptions): object {
  return { name, inputSchema, effects: readOnly?.includes(name) ? 'read_only' : 'mutating' }
}

/** Why a text gave no value, in words that can go back to the model. */
export function explain({ status, errors }: { status: string; errors: Problem[] }): string {
  const faults = errors.map(({ instancePath, message }) => `${instancePath && `${instancePath}: `}${message}`)
  return `The JSON is ${status}: ${faults.join('; ')}`
}
