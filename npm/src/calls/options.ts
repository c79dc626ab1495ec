import { EFFORTS } from '../../generated/vocabulary.js'
import { ANYTHING, BOOLEAN, OBJECT, type OptionRule, type OptionRules, oneOf } from '../arguments.js'
import type { Core } from '../engine.js'
import type { Effort } from '../recover.js'
import { Snapshot } from '../snapshot.js'
import { NONE, Store, type Stored } from '../store.js'
import { type Dialect, type DialectId, prepareDialects } from './dialects.js'
import { type Tools, type Toolset, prepareTools } from './toolset.js'

/** Why the model stopped, in OpenAI's or Anthropic's words. Null means that the provider did not say. */
export type StopReason =
  | 'stop'
  | 'tool_calls'
  | 'length'
  | 'content_filter'
  | 'end_turn'
  | 'tool_use'
  | 'max_tokens'
  | 'unknown'
  | (string & {})
  | { stop_sequence: string }
  | null

/** OpenAI's or Anthropic's `tool_choice`. */
export type ToolChoice =
  | 'auto'
  | 'none'
  | 'required'
  | 'any'
  | { type: 'auto' | 'none' | 'any' | 'required'; disable_parallel_tool_use?: boolean }
  | { type: 'function'; function: { name: string } }
  | { type: 'function' | 'tool'; name: string; disable_parallel_tool_use?: boolean }
  | { type: 'tool'; toolName: string }
  | ({ type: 'allowed_tools' } & (AllowedTools | { allowed_tools: AllowedTools }))

interface AllowedTools {
  mode?: 'auto' | 'required'
  tools: readonly object[]
}

export interface ToolCallOptions {
  tools: Tools
  stop?: StopReason | undefined
  /** The dialects whose calls are accepted. By default all are. */
  dialects?: readonly DialectId[] | undefined
  /** More dialects to look for. One with a built-in id takes its place. */
  customDialects?: readonly Dialect[] | undefined
  /** Which calls the request allowed. */
  toolChoice?: ToolChoice | undefined
  /** The prompt opened a reasoning block, so the text starts inside it. */
  startsInReasoning?: boolean | undefined
  /** Numbers the calls, in place of the model's ids and derived ones. */
  ids?: { prefix?: string; start?: number } | undefined
  /** `standard` unless given. */
  effort?: Effort | undefined
  /** Whether receipts list the place of every repair, and not only the first few of each rule. */
  everyRepair?: boolean | undefined
}

const ARRAY: OptionRule = ['an array', Array.isArray]

export const CALL_OPTIONS: OptionRules<ToolCallOptions> = {
  tools: ANYTHING,
  stop: ANYTHING,
  dialects: ARRAY,
  customDialects: ARRAY,
  toolChoice: ANYTHING,
  startsInReasoning: BOOLEAN,
  ids: OBJECT,
  effort: oneOf(EFFORTS),
  everyRepair: BOOLEAN,
}

const store = new Store('compile_options')

/** Checked options as they were when passed, ready for the engine. */
export class Setting {
  readonly tools: Toolset
  readonly #dialects: Stored | undefined
  /** The other options, as the members of a JSON object. */
  readonly #members: string

  constructor(options: ToolCallOptions) {
    this.tools = prepareTools(options.tools)
    this.#dialects = options.customDialects && prepareDialects(options.customDialects)
    let members = ''
    for (const option in options) {
      if (option !== 'tools' && option !== 'customDialects')
        members += member(option, options[option as keyof ToolCallOptions])
    }
    this.#members = members
  }

  /** The indices of the tools, the options and the dialects. `stop` is from {@link stopMember}. */
  indicesIn(core: Core, stop = ''): [number, number, number] {
    const members = this.#members + stop
    const options = members ? store.indexOf(`{${members.slice(1)}}`, core) : NONE
    return [this.tools.indexIn(core), options, this.#dialects?.indexIn(core) ?? NONE]
  }
}

/** A stop reason that comes after the options, and overrides theirs. */
export function stopMember(stop: StopReason | undefined): string {
  return member('stop', stop)
}

function member(option: string, value: unknown): string {
  return value === undefined || value === null ? '' : `,"${option}":${new Snapshot(value).json}`
}
