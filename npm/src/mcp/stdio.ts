// MCP's stdio transport, with the exact numbers of wire.ts.

import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  type Transport,
  parseJSONRPCMessage,
} from '@modelcontextprotocol/server'
import { protocolError, readMessage, unsealResults } from './wire.js'

const MAX_MESSAGE_UNITS = 64 << 20
/** How long requests may still take once stdin has closed, as it does when they were piped in. */
const CLOSING_MS = 1500

export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void
  onclose?: () => void
  readonly #unanswered = new Set<unknown>()
  /** The start of the next message, or nothing while one that is too long is passed over. */
  #line: string | undefined = ''
  #isClosed = false

  async start(): Promise<void> {
    process.stdout.on('error', () => this.close())
    process.stdin.setEncoding('utf8')
    process.stdin.on('data', (chunk: string) => this.#receive(chunk))
    process.stdin.on('end', () => {
      this.#receive('\n')
      this.#forget(undefined)
      setTimeout(() => this.close(), CLOSING_MS).unref()
    })
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#write(unsealResults(JSON.stringify(message)))
    if (!('method' in message)) this.#forget(message.id)
  }

  async close(): Promise<void> {
    if (this.#isClosed) return
    this.#isClosed = true
    process.stdin.destroy()
    this.onclose?.()
  }

  #receive(chunk: string): void {
    for (const [index, part] of chunk.split('\n').entries()) {
      if (index > 0) {
        if (this.#line?.trim()) this.#deliver(this.#line.trim())
        this.#line = ''
      }
      if (this.#line !== undefined && (this.#line += part).length > MAX_MESSAGE_UNITS) {
        this.#line = undefined
        this.#write(
          protocolError(ProtocolErrorCode.InvalidRequest, 'the message is over the limit of 64 MiB'),
        )
      }
    }
  }

  #deliver(line: string): void {
    let message: JSONRPCMessage
    try {
      message = parseJSONRPCMessage(readMessage(line))
    } catch (error) {
      const code = error instanceof SyntaxError ? 'ParseError' : 'InvalidRequest'
      return this.#write(protocolError(ProtocolErrorCode[code], 'a line must hold one JSON-RPC message'))
    }
    if ('method' in message) {
      if ('id' in message) this.#unanswered.add(message.id)
      if (message.method === 'notifications/cancelled')
        this.#forget(message.params?.['requestId'] as RequestId)
    }
    this.onmessage?.(message)
  }

  #forget(id: RequestId | undefined): void {
    this.#unanswered.delete(id)
    if (this.#unanswered.size === 0 && process.stdin.readableEnded) void this.close()
  }

  #write(line: string): void {
    if (!this.#isClosed) process.stdout.write(`${line}\n`)
  }
}
