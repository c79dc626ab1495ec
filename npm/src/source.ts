import { engine } from './engine.js'

/** The exact text of the value at a JSON Pointer, which has no line break. Of a repeated key the last counts. */
export function sourceAt(json: string, pointer: string): string | undefined {
  const request = `${pointer}\n${json}`
  return engine.use((instance) => {
    const reply = instance.call(request, (exports, length) => exports.source_at(length))
    return reply.flag() ? request.slice(reply.number(), reply.number()) : undefined
  })
}
