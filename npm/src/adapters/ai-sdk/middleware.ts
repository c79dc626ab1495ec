import type { LanguageModelMiddleware } from 'ai'
import { type Content, type MiddlewareOptions, Step, finishAfter } from './step.js'
import { recoverStream } from './stream.js'

/** Recovers calls that leaked into the text, repairs the provider's own, and mends structured output. */
export function trueupMiddleware(options: MiddlewareOptions = {}): LanguageModelMiddleware {
  return {
    specificationVersion: 'v4',

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate()
      const step = new Step(params, options)
      if (!step.hasWork) return result
      const parts = result.content.map((part) => (part.type === 'tool-call' ? step.repair(part) : part))
      const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('')
      const settled = step.settle(text, result.finishReason.unified)
      const content: Content[] = [
        ...(settled.reasoning ? [{ type: 'reasoning' as const, text: settled.reasoning }] : []),
        ...(settled.content === text ? parts : withText(parts, settled.content)),
        ...settled.calls,
      ]
      return { ...result, content, finishReason: finishAfter(result.finishReason, settled) }
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream()
      const step = new Step(params, options)
      return step.hasWork ? { ...result, stream: result.stream.pipeThrough(recoverStream(step)) } : result
    },
  }
}

/** The parts with `text` in place of all their text, where that began. */
function withText(parts: Content[], text: string): Content[] {
  const first = parts.find((part) => part.type === 'text')
  return parts.flatMap((part): Content[] =>
    part.type !== 'text' ? [part] : part === first && text ? [{ ...part, text }] : [],
  )
}
