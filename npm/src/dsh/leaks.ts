// Which of the calls in a reply's text the model is making, and not showing or repeating.

import { type Rejection, type ToolCall, type ToolCallOptions, type Turn, recoverToolCalls } from '../index.js'
import { isCopy } from '../toolbox.js'
import type { Block, Message } from './harness.js'

export type Attempt = ToolCall | Rejection

export interface Leak {
  /** The attempts that end the text, in order. There is at least one. */
  attempts: Attempt[]
  /** Whether others stand earlier, with text after them. */
  hasEarlier: boolean
}

/** `turn` is what `options` make of `text`. Quoted calls and those in closed reasoning are not in it. */
export function findLeak(
  text: string,
  turn: Turn,
  options: ToolCallOptions,
  history: readonly Message[],
): Leak | undefined {
  const all = [...turn.calls, ...turn.rejected].sort((a, b) => a.span.start - b.span.start)
  const isFollowedByText = ({ span }: Attempt, index: number): boolean => {
    if (text.slice(span.end, all[index + 1]?.span.start).trim() === '') return false
    const earlier = recoverToolCalls(text.slice(0, span.end), options)
    return (
      earlier.content.trim() !== turn.content.trim() || earlier.reasoning.trim() !== turn.reasoning.trim()
    )
  }
  const attempts = all.slice(all.findLastIndex(isFollowedByText) + 1)
  if (attempts.length === 0) return undefined

  // A page or a file must not get its own calls run by having the model repeat them.
  const sources = history.filter(({ role }) => role === 'user').map(({ content }) => textOf(content))
  const isShown = ({ span }: Attempt): boolean => {
    const markup = text.slice(span.start, span.end)
    return (
      ['```', '~~~'].some((fence) => markup.startsWith(fence)) ||
      sources.some((source) => isCopy(markup, source))
    )
  }
  return attempts.some(isShown) ? undefined : { attempts, hasEarlier: attempts.length < all.length }
}

export function textOf(blocks: readonly Block[]): string {
  const texts = blocks.map((block) =>
    block.type === 'tool-result' ? textOf(block.content) : block.type === 'text' ? block.text : '',
  )
  return texts.join('\n')
}
