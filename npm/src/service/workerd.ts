// `trueup/service` on Cloudflare Workers.

import type { Hono } from 'hono'
import '../hosts/workerd-tools.js'
import { TrueupError } from '../errors.js'
import { createApp } from './app.js'
import { type Namespace, durableLedger } from './durable-ledger.js'
import { perform } from './jobs.js'
import { Refusal, errorResponse } from './refusal.js'
import { readStream } from './runtime.js'
import { type Environment, readSettings } from './settings.js'

export { Tally } from './durable-ledger.js'

export interface Bindings extends Environment {
  /** The namespace of the Durable Object class `Tally`. */
  TALLIES: Namespace
  /** The playground's files. */
  ASSETS?: { fetch(request: Request): Promise<Response> }
}

/** The service as a Hono app, to mount in another. */
export function createService(env: Bindings): Hono {
  if (!env.TALLIES)
    throw new TrueupError('INVALID_ARGS', 'the Durable Object class Tally must be bound as TALLIES')
  return createApp(readSettings(env), {
    hosts: ['.workers.dev'],
    calls: durableLedger(env.TALLIES, 'calls'),
    payments: durableLedger(env.TALLIES, 'payment'),
    // The platform limits a request's time on the processor.
    perform,
    header: (c, name) => c.req.header(name),
    // Cloudflare writes this header itself, over whatever the client sent.
    peer: (c) => c.req.header('cf-connecting-ip'),
    body: (c, maxBytes) => readStream(c.req.raw, maxBytes),
    async asset(c) {
      const response = await env.ASSETS?.fetch(c.req.raw)
      return response?.status === 404 ? undefined : response
    },
  })
}

const apps = new WeakMap<Bindings, Hono>()

export default {
  fetch(request: Request, env: Bindings): Response | Promise<Response> {
    try {
      if (!apps.has(env)) apps.set(env, createService(env))
    } catch (error) {
      return errorResponse(
        error instanceof TrueupError ? new Refusal(500, 'BAD_SETTING', error.message) : error,
      )
    }
    return apps.get(env)!.fetch(request)
  },
}
