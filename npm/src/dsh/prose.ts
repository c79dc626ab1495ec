// A reply's text on its way to the reader. Only what may be a closing call's markup waits, and all of it goes
// out as it was written unless that call is taken.

import { type CompiledTools, type ToolCallStream, type Turn, createToolCallStream } from '../index.js'
import type { Chunk } from './harness.js'

type TextDelta = Extract<Chunk, { type: 'text-delta' }>

export class Prose {
  /** The text of every block so far. */
  text = ''
  /** The latest block, and where it starts in `text`. */
  index = -1
  blockStart = 0
  readonly #scanner: ToolCallStream
  /** What has not gone out of the latest block. Its start waits too, in case it holds nothing but markup. */
  #start: Chunk | undefined
  #unsent = ''
  #end: Chunk | undefined

  constructor(tools: CompiledTools) {
    this.#scanner = createToolCallStream({ tools })
  }

  /** Whether the latest block can still lose its end. */
  get isWithholding(): boolean {
    return this.#unsent !== ''
  }

  open(start: Chunk & { index: number }): void {
    this.index = start.index
    this.blockStart = this.text.length
    this.#start = start
  }

  push(chunk: TextDelta): Chunk[] | undefined {
    const { content, reasoning, startsOver } = this.#scanner.push(chunk.text).delta
    const released = startsOver ? '' : content || reasoning
    this.text += chunk.text
    if (released === chunk.text && !this.#start && !this.isWithholding) return undefined
    this.#unsent += chunk.text
    // Markup that text follows does not end the reply, so it goes out along with that text.
    const at = released ? this.#unsent.indexOf(released) : -1
    return at < 0 ? [] : this.#send(at + released.length)
  }

  close(end: Chunk): void {
    this.#end = end
  }

  turn(): Turn {
    return this.#scanner.end({ stop: 'stop' })
  }

  /** All that waits, unchanged. */
  flush(): Chunk[] {
    const chunks = this.#send(this.#unsent.length)
    if (this.#end) chunks.push(this.#end)
    this.#end = undefined
    return chunks
  }

  /** Ends the latest block at an offset in `text`. */
  cut(offset: number): Chunk[] {
    const text = this.text.slice(this.blockStart, offset)
    const isDropped = this.#start !== undefined && text.trim() === ''
    const chunks = isDropped ? [] : this.#send(this.#unsent.length - (this.text.length - offset))
    if (!isDropped) chunks.push({ type: 'block-end', index: this.index, block: { type: 'text', text } })
    this.#start = this.#end = undefined
    this.#unsent = ''
    return chunks
  }

  #send(length: number): Chunk[] {
    const chunks = this.#start ? [this.#start] : []
    this.#start = undefined
    if (length > 0) {
      chunks.push({ type: 'text-delta', index: this.index, text: this.#unsent.slice(0, length) })
      this.#unsent = this.#unsent.slice(length)
    }
    return chunks
  }
}
