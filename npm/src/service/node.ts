// `trueup/service` on Node.

import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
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
  await once(server.listen(port, host), 'listening')
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      // A connection that was busy would otherwise be kept alive after its answer.
      const closing = setInterval(() => server.closeIdleConnections(), 50)
      await once(server.close(), 'close')
      clearInterval(closing)
    },
  }
}
