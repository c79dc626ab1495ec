// `trueup/service` on Node.

import { once } from 'node:events'
import { type Server, createServer } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { RequestError, getRequestListener } from '@hono/node-server'
import type { Hono } from 'hono'
import { createApp } from './app.js'
import { nodeRuntime } from './node-runtime.js'
import { Refusal, errorResponse } from './refusal.js'
import { type Environment, readSettings } from './settings.js'

export type { Environment }

export interface ServeOptions {
  /** 8787 unless given. 0 picks a free one. */
  port?: number | undefined
  /** 127.0.0.1 unless given. */
  host?: string | undefined
  /** `process.env` unless given. */
  env?: Environment | undefined
}

export interface Service {
  url: string
  /** Takes no more requests, and resolves when those under way are answered. */
  close(): Promise<void>
}

/** The time that a client has for sending its request. */
const REQUEST_TIMEOUT_MS = 30_000
/** Enough for a paid repair under way to be settled and delivered. */
const CLOSING_MS = 120_000

/** The service as a Hono app, to mount in another or to hand to a server. */
export function createService(env: Environment = process.env): Hono {
  const settings = readSettings(env)
  return createApp(settings, nodeRuntime(settings))
}

/** Starts the service. */
export async function serve({
  port = 8787,
  host = '127.0.0.1',
  env = process.env,
}: ServeOptions = {}): Promise<Service> {
  const settings = readSettings(env)
  const app = createApp(settings, { ...nodeRuntime(settings), hosts: [host.toLowerCase()] })
  const listener = getRequestListener(app.fetch, {
    errorHandler: (error) =>
      errorResponse(error instanceof RequestError ? new Refusal(400, 'MALFORMED_URL', error.message) : error),
  })
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, listener)
  const close = closer(server)
  await once(server.listen(port, host), 'listening')
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close,
  }
}

/** Node's own `close` would wait for good on a connection that is unused, kept alive or stalled. */
function closer(server: Server): () => Promise<void> {
  const sockets = new Set<Socket>()
  server.on('connection', (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)))
  })
  return async () => {
    const sweeping = setInterval(() => {
      server.closeIdleConnections()
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy()
    }, 50)
    const deadline = setTimeout(() => server.closeAllConnections(), CLOSING_MS)
    await once(server.close(), 'close')
    clearInterval(sweeping)
    clearTimeout(deadline)
  }
}
