import { readFile } from 'node:fs/promises'
import type { IncomingMessage } from 'node:http'
import type { Context } from 'hono'
import { getMimeType } from 'hono/utils/mime'
import { Threads } from '../threads.js'
import { type Job, type Perform, perform } from './jobs.js'
import { MemoryLedger } from './ledger.js'
import { Refusal } from './refusal.js'
import { type Runtime, readStream } from './runtime.js'
import type { Settings } from './settings.js'

const MAX_INLINE_UNITS = 16 << 10

/** It reads Node's own request where there is one: a web Request costs more than a repair does. */
export function nodeRuntime({ workTimeoutMs }: Settings): Runtime {
  const incoming = (c: Context): IncomingMessage | undefined => c.env?.incoming
  return {
    hosts: [],
    calls: new MemoryLedger(),
    payments: new MemoryLedger(),
    perform: performer(workTimeoutMs),
    header: (c, name) =>
      incoming(c) ? (incoming(c)!.headers[name] as string | undefined) : c.req.header(name),
    peer: (c) => incoming(c)?.socket.remoteAddress,
    body: (c, maxBytes) =>
      incoming(c) ? readIncoming(incoming(c)!, maxBytes) : readStream(c.req.raw, maxBytes),
    async asset({ req: { path } }) {
      const file = path === '/' ? 'index.html' : path.slice(1)
      const bytes = await readFile(new URL(file, import.meta.url)).catch(() => undefined)
      return bytes && new Response(bytes, { headers: { 'content-type': getMimeType(file) ?? 'text/plain' } })
    },
  }
}

/** Work can grow as a text's size times its schema's, so all but small jobs get a thread and a time limit. */
function performer(timeoutMs: number): Perform {
  const threads = new Threads<Job, never>('service-thread.js')
  return (name, ...texts) => {
    const size = texts.reduce((sum: number, text) => sum + (text?.length ?? 0), 0)
    if (size <= MAX_INLINE_UNITS) return perform(name, ...texts)
    const timeout = AbortSignal.timeout(timeoutMs)
    return threads.run([name, texts], timeout).catch((error) => {
      if (!timeout.aborted) throw error
      throw new Refusal(503, 'WORK_TIMEOUT', `the work was not done within the limit of ${timeoutMs} ms`)
    })
  }
}

function readIncoming(incoming: IncomingMessage, maxBytes: number): Promise<Uint8Array | undefined> {
  return new Promise((resolve, reject) => {
    if (incoming.destroyed) return reject(new Error('the body has been read or lost'))
    const chunks: Buffer[] = []
    let size = 0
    incoming.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) > maxBytes) resolve(undefined)
      else chunks.push(chunk)
    })
    incoming.on('end', () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)))
    incoming.on('error', reject)
  })
}
