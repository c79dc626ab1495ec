import type { FinishReason } from 'ai'
import { type Settled, type Step, type StreamPart, finishAfter } from './step.js'

const REASONING_ID = 'trueup-reasoning'

/** Lets text through as soon as it cannot be markup, and adds the rest and the calls before the finish. */
export function recoverStream(step: Step): TransformStream<StreamPart, StreamPart> {
  const scanner = step.openStream()
  let output: TransformStreamDefaultController<StreamPart>
  let text = ''
  const released = { content: 0, reasoning: 0 }
  /** The end of the last text block, which stays open for what is held back. */
  let textEnd: Extract<StreamPart, { type: 'text-end' }> | undefined
  let isReasoning = false
  let isSettled = false

  function release(content: string, reasoning: string): void {
    if (reasoning) {
      if (!isReasoning) output.enqueue({ type: 'reasoning-start', id: REASONING_ID })
      output.enqueue({ type: 'reasoning-delta', id: REASONING_ID, delta: reasoning })
      isReasoning = true
    }
    if (content && textEnd) {
      endReasoning()
      output.enqueue({ type: 'text-delta', id: textEnd.id, delta: content })
    }
    released.content += content.length
    released.reasoning += reasoning.length
  }

  function endReasoning(): void {
    if (isReasoning) output.enqueue({ type: 'reasoning-end', id: REASONING_ID })
    isReasoning = false
  }

  function settle(stop: FinishReason): Settled {
    isSettled = true
    scanner?.end()
    const settled = step.settle(text, stop)
    release(settled.content.slice(released.content), settled.reasoning.slice(released.reasoning))
    endReasoning()
    if (textEnd) output.enqueue(textEnd)
    for (const call of settled.calls) output.enqueue(call)
    return settled
  }

  return new TransformStream({
    start(controller) {
      output = controller
    },
    transform(part) {
      switch (part.type) {
        case 'text-start':
          if (textEnd) output.enqueue(textEnd)
          textEnd = { type: 'text-end', id: part.id }
          return output.enqueue(part)
        case 'text-delta': {
          text += part.delta
          const delta = scanner?.push(part.delta).delta
          // What went out as text cannot be taken back, so it goes out again as reasoning.
          if (delta?.startsOver) released.content = released.reasoning = 0
          return delta && release(delta.content, delta.reasoning)
        }
        case 'text-end':
          if (part.id === textEnd?.id) textEnd = part
          return
        case 'tool-call':
          return output.enqueue(step.repair(part))
        case 'finish': {
          const settled = settle(part.finishReason.unified)
          return output.enqueue({ ...part, finishReason: finishAfter(part.finishReason, settled) })
        }
        default:
          return output.enqueue(part)
      }
    },
    flush() {
      if (!isSettled) settle('error')
    },
  })
}
