// The SDK parses and writes messages as JavaScript values, which round numbers. So a call's arguments and its
// result pass through it as text, sealed in a string.

import { isRecord } from '../arguments.js'
import { sourceAt } from '../source.js'

let secret: string | undefined

/** What no client can have written. A Worker has no randomness until it has a request. */
function seal(): string {
  return (secret ??= crypto.randomUUID())
}

export function isToolCall(message: unknown): message is { params: Record<string, unknown> } {
  return isRecord(message) && message['method'] === 'tools/call' && isRecord(message['params'])
}

/** Parses a message. A call's arguments, whatever they are, become an object that the SDK lets by. */
export function readMessage(text: string): unknown {
  const message: unknown = JSON.parse(text)
  if (isToolCall(message)) message.params['arguments'] = { message: text }
  return message
}

/** The arguments of a call that {@link readMessage} read, as the client wrote them. */
export function argumentsText(sealed: Record<string, unknown> | undefined): string {
  const source = sourceAt(sealed?.['message'] as string, '/params/arguments') ?? 'null'
  return source === 'null' ? '{}' : source
}

/** Stands for a JSON object until {@link unsealResults} puts that in its place. */
export function sealResult(json: string): Record<string, string> {
  // In JSON a line break is only ever spacing, and on the wire it would end the message.
  return { [seal()]: json.replace(/[\r\n]/g, '') + seal() }
}

export function unsealResults(written: string): string {
  const parts = written.split(new RegExp(`\\{"${seal()}":|${seal()}"\\}`))
  return parts.map((part, index) => (index % 2 === 0 ? part : JSON.parse(`${part}"`))).join('')
}

/** The answer to a message that could not be read far enough to have an id. */
export function protocolError(code: number, message: string): string {
  return JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } })
}
