// The routes, the same on Node and on Workers.

import { type Context, type Handler, Hono } from 'hono'
import { cors } from 'hono/cors'
import { sourceAt } from '../source.js'
import { VERSION } from '../version.js'
import { openApi, summaryForAgents } from './documents.js'
import { Gate } from './gate.js'
import { answerMcp } from './mcp.js'
import { Refusal, errorResponse, jsonResponse } from './refusal.js'
import { repairer } from './repair.js'
import { checkBody, readRepairRequest, readValidateRequest } from './requests.js'
import type { Runtime } from './runtime.js'
import type { Settings } from './settings.js'
import { type Buyer, PaymentRequired, paymentIn, receiptHeader, termsHeader } from './x402.js'

const EXPOSED_HEADERS = ['payment-required', 'payment-response', 'x-payment-response', 'retry-after']
/** The playground's files, which lie in dist/ among others. */
const ASSETS = /^\/(index\.html|(playground|browser)\/[\w-]+(\.\w+)+|[\w-]+\.wasm)?$/

export function createApp(settings: Settings, runtime: Runtime): Hono {
  const app = new Hono()
  const gate = new Gate(settings, runtime)
  const repair = repairer(settings, runtime)
  const { perform } = runtime
  const buyerOf = (c: Context): Buyer => ({
    resource: new URL(c.req.path, c.req.url).href,
    payment: paymentIn((name) => runtime.header(c, name)),
    signal: c.req.raw.signal,
  })
  const methods = new Map<string, string>()

  function route(method: 'GET' | 'POST', path: string, handler: Handler): void {
    methods.set(path, method)
    app.on(method, path, handler)
  }

  /** A route that counts towards the daily limit. */
  function work(path: string, answer: (body: string, c: Context) => Promise<Response>): void {
    route('POST', path, async (c) => {
      await gate.countCall(c)
      return answer(await gate.readBody(c), c)
    })
  }

  app.use((c, next) => {
    gate.checkSite(c)
    return next()
  })
  // Only an allowed origin gets this far.
  if (settings.allowedOrigins.length > 0)
    app.use(cors({ origin: (origin) => origin, exposeHeaders: EXPOSED_HEADERS }))

  work('/v1/repair', async (body, c) => {
    const { json, receipt } = await repair(readRepairRequest(body), () => buyerOf(c))
    return jsonResponse(json, 200, receipt && receiptHeader(receipt))
  })
  work('/v1/validate', async (body) => {
    const { input, schema } = readValidateRequest(body)
    return jsonResponse(await perform('validate', input, schema))
  })
  work('/v1/tool-calls', async (body) => {
    checkBody(body, '{"type":"object"}')
    const { json } = await perform('tool', 'recover_tool_calls', body)
    return jsonResponse(sourceAt(json, '/result')!)
  })
  route('POST', '/mcp', (c) =>
    answerMcp(c, { gate, perform, repair, buyerOf, hasFallback: !!settings.fallback }),
  )
  route('GET', '/healthz', (c) => c.json({ ok: true, version: VERSION }))
  route('GET', '/llms.txt', (c) => c.text(summaryForAgents(settings)))
  route('GET', '/openapi.yaml', async (c) =>
    c.body(await openApi(), 200, { 'content-type': 'application/yaml' }),
  )
  methods.set('/', 'GET')
  app.get('*', async (c, next) => (ASSETS.test(c.req.path) && (await runtime.asset(c))) || next())

  app.notFound((c) => {
    const allow = methods.get(c.req.path)
    return errorResponse(
      allow && allow !== c.req.method
        ? new Refusal(405, 'METHOD_NOT_ALLOWED', `this route takes ${allow}`, { allow })
        : new Refusal(404, 'NOT_FOUND', 'there is no such route; /openapi.yaml lists them'),
    )
  })
  app.onError((error) =>
    error instanceof PaymentRequired
      ? jsonResponse(JSON.stringify(error.terms[1]), 402, termsHeader(error))
      : errorResponse(error),
  )
  return app
}
