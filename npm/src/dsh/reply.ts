// One reply of the model. Fragments of calls pass at once, but the chunks that close them wait for its end:
// those alone become the message, the logged call and the dispatched one.

import { recoverToolCalls } from '../index.js'
import type { Catalog } from './catalog.js'
import type { CallBlock, Chunk, Finish, Message, ToolSchema } from './harness.js'
import { type Leak, findLeak, textOf } from './leaks.js'
import { Prose } from './prose.js'
import type { Editor } from './relay.js'
import { OUT_OF_TOKENS, type Verdict, judgeCall, judgeLeak, refuse } from './verdicts.js'

const CALLS_FOLLOW: Finish['reason'] = { kind: 'tool-calls' }

/** A call as its fragments spell it. An adapter's own block may have lost the id, or closed a cut-off string. */
interface Fragments {
  id: string
  name: string
  text: string
  block?: CallBlock
}

/** Hears of each call. `original` is the adapter's block, which a call that was leaked as text lacks. */
export type Listener = (verdict: Verdict, original?: CallBlock) => void

export class ReplyEditor implements Editor<Chunk> {
  readonly #history: readonly Message[]
  readonly #tools: readonly ToolSchema[]
  readonly #catalog: Catalog
  readonly #listener: Listener
  readonly #calls = new Map<number, Fragments>()
  #prose: Prose | undefined
  #reasoning = ''
  #held: Chunk[] = []
  #nextIndex = 0

  constructor(
    history: readonly Message[],
    tools: readonly ToolSchema[],
    catalog: Catalog,
    listener: Listener,
  ) {
    this.#history = history
    this.#tools = tools
    this.#catalog = catalog
    this.#listener = listener
  }

  take(chunk: Chunk): Chunk[] | undefined {
    switch (chunk.type) {
      case 'tool-call-delta': {
        const call = this.#calls.get(chunk.index)!
        call.id ||= chunk.id
        call.name ||= chunk.name ?? ''
        call.text += chunk.argumentsDelta
        return undefined
      }
      case 'text-delta':
        return this.#proseAt(chunk.index)?.push(chunk)
      case 'reasoning-delta':
        this.#reasoning += chunk.text
        return undefined
      case 'block-start':
        return this.#open(chunk)
      case 'block-end': {
        const prose = this.#proseAt(chunk.index)
        if (prose) {
          prose.close(chunk)
          return []
        }
        if (chunk.block.type !== 'tool-call') return undefined
        this.#calls.get(chunk.index)!.block = chunk.block
        return this.#hold(chunk)
      }
      case 'usage':
        return this.#hold(chunk)
      case 'finish':
        return (
          (this.#calls.size > 0 ? this.#settleCalls(chunk) : this.#settleText(chunk)) ?? [
            ...this.surrender(),
            chunk,
          ]
        )
    }
  }

  surrender(): Chunk[] {
    return [...(this.#prose?.flush() ?? []), ...this.#held.splice(0)]
  }

  /** Text is watched only until the first real call, after which it cannot hide the reply's only one. */
  #proseAt(index: number): Prose | undefined {
    return this.#calls.size === 0 && this.#prose?.index === index ? this.#prose : undefined
  }

  #hold(chunk: Chunk): Chunk[] {
    this.#held.push(chunk)
    return []
  }

  #open(start: Extract<Chunk, { type: 'block-start' }>): Chunk[] | undefined {
    const { index, blockType } = start
    this.#nextIndex = Math.max(this.#nextIndex, index + 1)
    if (blockType === 'tool-call') this.#calls.set(index, { id: '', name: '', text: '' })
    const earlier = this.#prose?.flush()
    if (blockType !== 'text' || this.#calls.size > 0) return earlier && [...earlier, start]
    this.#prose ??= new Prose(this.#catalog.all(this.#tools))
    this.#prose.open(start)
    return earlier ?? []
  }

  #settleCalls(finish: Finish): Chunk[] | undefined {
    const { kind, failure } = finish.reason
    // dsh 0.2 ends so once it has closed a call that is not JSON. A stream that broke leaves its blocks open.
    const isMalformed = kind === 'error' && failure?.code === 'MALFORMED_RESPONSE'
    const isOutOfTokens = kind === 'max-tokens' && !this.#ranOutLastTime()
    const isWhole = kind === 'stop' || kind === 'tool-calls'
    if (!isWhole && !isMalformed && !isOutOfTokens) return undefined

    const verdicts = new Map<number, Verdict>()
    const ids = new Set<string>()
    for (const [index, { block, ...seen }] of this.#calls) {
      if (!block) return undefined
      const given = block.id || seen.id
      const id = given && !ids.has(given) ? given : this.#newId(index)
      ids.add(id)
      const name = block.name || seen.name
      const call: CallBlock = { type: 'tool-call', id, name, arguments: seen.text || block.arguments }
      const isRestored = id !== block.id || name !== block.name
      const tools = this.#catalog.for(name, this.#tools)
      verdicts.set(index, isOutOfTokens ? refuse(call, OUT_OF_TOKENS) : judgeCall(call, tools, isRestored))
    }

    let isChanged = false
    const chunks = this.surrender().map((chunk) => {
      if (chunk.type !== 'block-end' || chunk.block.type !== 'tool-call') return chunk
      const verdict = verdicts.get(chunk.index)!
      this.#listener(verdict, chunk.block)
      if (!verdict.note && !verdict.refusal) return chunk
      isChanged = true
      return { ...chunk, block: verdict.block }
    })
    return [...chunks, isChanged && !isWhole ? { ...finish, reason: CALLS_FOLLOW } : finish]
  }

  /** A model that runs out twice in a row would go on doing so, and each time costs a whole reply. */
  #ranOutLastTime(): boolean {
    const last = this.#history.findLast(({ content }) => content[0]?.type === 'tool-result')
    return last !== undefined && textOf(last.content).includes(OUT_OF_TOKENS)
  }

  #settleText({ reason: { kind } }: Finish): Chunk[] | undefined {
    const leak = kind === 'stop' || kind === 'tool-calls' ? this.#findLeak() : undefined
    if (!leak) return undefined
    const first = this.#nextIndex
    const verdicts = leak.attempts.map((attempt, at) =>
      judgeLeak(attempt, this.#newId(first + at), leak.hasEarlier && at === 0),
    )
    for (const verdict of verdicts) this.#listener(verdict)
    // Reasoning stays as it was written, since a provider may have signed it.
    const text = this.#prose?.text.trim()
      ? this.#prose.cut(leak.attempts[0]!.span.start)
      : this.#prose?.flush()
    return [
      ...(text ?? []),
      ...verdicts.flatMap(({ block }, at) => chunksOf(block, first + at)),
      ...this.surrender(),
      // Without the replay state, which describes the blocks as they were.
      { type: 'finish', reason: CALLS_FOLLOW },
    ]
  }

  #findLeak(): Leak | undefined {
    const [prose, tools] = [this.#prose, this.#catalog.all(this.#tools)]
    if (prose?.text.trim()) {
      const leak = findLeak(prose.text, prose.turn(), { tools, stop: 'stop' }, this.#history)
      return leak && prose.isWithholding && leak.attempts[0]!.span.start >= prose.blockStart
        ? leak
        : undefined
    }
    // With no text after it, the reasoning was never closed.
    const options = { tools, stop: 'stop', startsInReasoning: true }
    return findLeak(this.#reasoning, recoverToolCalls(this.#reasoning, options), options, this.#history)
  }

  /** Unique in the conversation, as the id of the message that is being answered is. */
  #newId(index: number): string {
    return `call_${this.#history.at(-1)?.id.replaceAll('-', '').slice(-24) ?? ''}_${index}`
  }
}

function chunksOf(block: CallBlock, index: number): Chunk[] {
  return [
    { type: 'block-start', index, blockType: 'tool-call' },
    { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments },
    { type: 'block-end', index, block },
  ]
}
