// What the service needs from Node or from Workers.

import type { Context } from 'hono'
import type { Perform } from './jobs.js'
import type { Ledger } from './ledger.js'

export interface Runtime {
  /** Host names that are answered without being configured. */
  hosts: readonly string[]
  /** Counts each address's calls. */
  calls: Ledger
  /** Holds the payments that are being spent, or have been. */
  payments: Ledger
  perform: Perform
  header(c: Context, lowerCaseName: string): string | undefined
  /** The address of the other end of the connection. */
  peer(c: Context): string | undefined
  /** The request's body, or nothing as soon as it has passed `maxBytes`. */
  body(c: Context, maxBytes: number): Promise<Uint8Array | undefined>
  /** A file of the playground. */
  asset(c: Context): Promise<Response | undefined>
}

/** {@link Runtime.body} for a web stream. */
export async function readStream(request: Request, maxBytes: number): Promise<Uint8Array | undefined> {
  const reader = request.body?.getReader()
  const chunks: BlobPart[] = []
  for (let size = 0, chunk; (chunk = (await reader?.read())?.value);) {
    if ((size += chunk.length) > maxBytes) return undefined
    chunks.push(chunk)
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer())
}
