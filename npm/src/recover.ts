import { ANYTHING, BOOLEAN, type OptionRules, checkOptions, checkText, oneOf } from './arguments.js'
import { EFFORTS } from '../generated/vocabulary.js'
import { engine } from './engine.js'
import { type Problem, type Reading, type Recovery, readRecovery } from './results.js'
import { type Schema, prepare } from './schemas.js'
import { type StandardSchema, refine } from './standard-schema.js'
import { NONE } from './store.js'

/** How hard to try. `exact` repairs nothing. */
export type Effort = (typeof EFFORTS)[number]

export interface RecoverOptions<T = unknown> {
  /** What the value must fit. It also guides the repairs. */
  schema?: Schema<T> | undefined
  /** `standard` unless given. */
  effort?: Effort | undefined
  /** Whether to offer, as `best_guess`, a reading that fits only with something invented. */
  allowGuesses?: boolean | undefined
  /** Whether the receipt lists the place of every repair, and not only the first few of each rule. */
  everyRepair?: boolean | undefined
}

export const RECOVER_OPTIONS: OptionRules<RecoverOptions> = {
  schema: ANYTHING,
  effort: oneOf(EFFORTS),
  allowGuesses: BOOLEAN,
  everyRepair: BOOLEAN,
}
const STANDARD_EFFORT = EFFORTS.indexOf('standard')

/** Finds the JSON in a model's output, repairs it, and says what it changed or why it cannot know. */
export function recover<T = unknown>(text: string, options: RecoverOptions<T> = {}): Recovery<T> {
  checkText(text)
  checkOptions<RecoverOptions>(options, RECOVER_OPTIONS)
  const { schema, effort, allowGuesses, everyRepair } = options
  const prepared = schema === undefined ? undefined : prepare(schema)
  const level = levelOf(effort)
  const recovery = engine.use((core) => {
    const index = prepared?.indexIn(core) ?? NONE
    const reply = core.call(text, (exports, length) =>
      exports.recover(length, index, level, allowGuesses ? 1 : 0, everyRepair ? 1 : 0),
    )
    return readRecovery(reply, text)
  })
  return (prepared?.standard ? refined(recovery, prepared.standard) : recovery) as Recovery<T>
}

/** The number by which the engine knows an effort. */
export function levelOf(effort: Effort | undefined): number {
  return effort === undefined ? STANDARD_EFFORT : EFFORTS.indexOf(effort)
}

/** Holds each whole reading to a Standard Schema's own checks. They can rule one out, but never pick one. */
function refined(recovery: Recovery, schema: StandardSchema): Recovery {
  if (recovery.status === 'incomplete' || recovery.status === 'unresolved') return recovery
  const passed: Reading[] = []
  const errors: Problem[] = []
  for (const { value, json, repairs } of recovery.status === 'resolved' ? [recovery] : recovery.candidates) {
    const verdict = refine(schema, value)
    if ('value' in verdict) passed.push({ value: verdict.value, json, repairs })
    else errors.push(...verdict.errors)
  }
  if (passed[0] === undefined) return { status: 'unresolved', candidates: [], errors }
  return recovery.status === 'resolved'
    ? { status: 'resolved', ...passed[0] }
    : { ...recovery, candidates: passed }
}
