// What the middleware makes of one model call, whether that is whole or streamed.

import type { FinishReason, LanguageModelMiddleware } from 'ai'
import {
  type Recovery,
  type Rejection,
  type Repair,
  type ToolCallOptions,
  type ToolCallStream,
  createToolCallStream,
  recover,
  recoverToolCalls,
  repairToolCall,
} from 'trueup'
import { type CallRepairOptions, declareTool } from '../common.js'

type Wrapped = Parameters<NonNullable<LanguageModelMiddleware['wrapStream']>>[0]
export type StreamPart =
  Awaited<ReturnType<Wrapped['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never
export type Content = Awaited<ReturnType<Wrapped['doGenerate']>>['content'][number]
type CallPart = Extract<Content, { type: 'tool-call' }>

export interface MiddlewareOptions
  extends CallRepairOptions, Pick<ToolCallOptions, 'dialects' | 'customDialects' | 'startsInReasoning'> {
  /** Whether to recover structured output, which holds its text back until the end. True unless given. */
  objects?: boolean | undefined
  /** Hears of every call that was recovered, repaired or refused, and of every object. */
  onReport?: ((report: Report) => void) | undefined
}

export type Report =
  | { type: 'call'; id: string; name: string; repairs: Repair[] }
  | ({ type: 'rejected' } & Omit<Rejection, 'span'>)
  | { type: 'object'; recovery: Recovery }

export interface Settled {
  content: string
  reasoning: string
  /** The calls that had leaked into the text. */
  calls: CallPart[]
  /** Whether the text held any attempt at a call. */
  hasMarkup: boolean
}

export class Step {
  readonly #params: Wrapped['params']
  readonly #options: MiddlewareOptions
  readonly #tools: object[]
  /** The tools that the provider has itself called in this step. */
  readonly #called = new Set<string>()

  constructor(params: Wrapped['params'], options: MiddlewareOptions) {
    this.#params = params
    this.#options = options
    this.#tools = (params.tools ?? [])
      .filter((tool) => tool.type === 'function')
      .map(({ name, inputSchema }) => declareTool(name, inputSchema, options))
  }

  get hasWork(): boolean {
    return this.#tools.length > 0 || this.#objectFormat !== undefined
  }

  get #objectFormat(): { schema?: object } | undefined {
    const format = this.#params.responseFormat
    return format?.type === 'json' && this.#options.objects !== false ? format : undefined
  }

  get #callOptions(): ToolCallOptions {
    const { dialects, customDialects, startsInReasoning, effort } = this.#options
    const { toolChoice } = this.#params
    return { tools: this.#tools, toolChoice, dialects, customDialects, startsInReasoning, effort }
  }

  /** Undefined where no text may be released early: a later part of an object can change an earlier one. */
  openStream(): ToolCallStream | undefined {
    return this.#objectFormat ? undefined : createToolCallStream(this.#callOptions)
  }

  /** A call that the provider split out. One that cannot be mended is left for the SDK to judge. */
  repair(part: CallPart): CallPart {
    const isProviders = this.#params.tools?.some(
      ({ type, name }) => type !== 'function' && name === part.toolName,
    )
    if (part.providerExecuted || isProviders) return part
    const { toolCallId: id, toolName: name, input } = part
    const repair = repairToolCall(
      { id, name, arguments: input },
      { tools: this.#tools, effort: this.#options.effort },
    )
    this.#called.add(repair.name ?? name)
    if (repair.status === 'rejected') {
      this.#report({ type: 'rejected', id, name, reason: repair.reason, message: repair.message })
      return part
    }
    if (repair.repairs.length > 0)
      this.#report({ type: 'call', id, name: repair.name, repairs: repair.repairs })
    return { ...part, toolName: repair.name, input: repair.json }
  }

  /** Takes the whole text apart, once the provider's own calls are known. */
  settle(text: string, stop: FinishReason): Settled {
    const format = this.#objectFormat
    const object = format && recover(text, { schema: format.schema, effort: this.#options.effort })
    // An answer that fits as it stands is no call, even if it has a `name` and `arguments`.
    const isAnswer = object?.status === 'resolved' && object.repairs.length === 0
    const settled =
      isAnswer || this.#tools.length === 0
        ? { content: text, reasoning: '', calls: [], hasMarkup: false }
        : this.#recoverCalls(text, stop)
    if (!object || settled.hasMarkup || this.#called.size > 0) return settled
    this.#report({ type: 'object', recovery: object })
    // A repaired list of lines can look whole though its end is missing.
    return object.status === 'resolved' && stop !== 'length' ? { ...settled, content: object.json } : settled
  }

  #recoverCalls(text: string, stop: FinishReason): Settled {
    const turn = recoverToolCalls(text, { ...this.#callOptions, stop })
    const taken = this.#idsInPrompt()
    const calls: CallPart[] = []
    // Markup that gave no call goes back into the text, so that nothing is lost.
    const unused = new Set<string>()
    for (const { span, ...rejection } of turn.rejected) {
      unused.add(text.slice(span.start, span.end))
      this.#report({ type: 'rejected', ...rejection })
    }
    for (const { id: proposed, name, json, repairs, span } of turn.calls) {
      // Some servers split a call out and leave it in the text too. It must not run twice.
      if (this.#called.has(name)) {
        unused.add(text.slice(span.start, span.end))
        continue
      }
      // An id follows from the text, so a model that repeats itself would repeat its ids.
      let id = proposed
      for (let count = 0; taken.has(id); count++) id = `${proposed.slice(0, -1)}${count}`
      taken.add(id)
      calls.push({ type: 'tool-call', toolCallId: id, toolName: name, input: json })
      this.#report({ type: 'call', id, name, repairs })
    }
    const content = turn.content + [...unused].join('')
    return { content, reasoning: turn.reasoning, calls, hasMarkup: calls.length + unused.size > 0 }
  }

  #idsInPrompt(): Set<string> {
    const parts = this.#params.prompt.flatMap(({ role, content }) => (role === 'assistant' ? content : []))
    return new Set(parts.filter((part) => part.type === 'tool-call').map((part) => part.toolCallId))
  }

  #report(report: Report): void {
    this.#options.onReport?.(report)
  }
}

/** A turn that gained calls must say so. */
export function finishAfter<Finish extends { unified: FinishReason }>(
  finish: Finish,
  { calls }: Settled,
): Finish {
  return calls.length > 0 && finish.unified === 'stop' ? { ...finish, unified: 'tool-calls' } : finish
}
