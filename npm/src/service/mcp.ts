// `POST /mcp`: stateless Streamable HTTP, for both protocol families.

import {
  ProtocolErrorCode,
  type Server,
  type Tool,
  WebStandardStreamableHTTPServerTransport,
  createMcpHandler,
  isLegacyRequest,
} from '@modelcontextprotocol/server'
import type { Context } from 'hono'
import { repairToolCall } from '../calls/recover.js'
import { TrueupError } from '../errors.js'
import { type McpOutcome, type McpTool, createServer, declare } from '../mcp/server.js'
import { isToolCall, protocolError, readMessage, unsealResults } from '../mcp/wire.js'
import type { ToolName } from '../tools.js'
import { declarationOf } from './declarations.js'
import type { Gate } from './gate.js'
import type { Perform } from './jobs.js'
import { jsonResponse } from './refusal.js'
import type { Repairer } from './repair.js'
import { readRepairRequest } from './requests.js'
import { PAYMENT_TERMS, REPAIR_ANSWER, REPAIR_REQUEST } from './schemas.js'
import { type Buyer, PaymentRequired } from './x402.js'

const REGISTRY_TOOLS = ['validate_json', 'recover_tool_calls'] as const

const REPAIR_JSON = {
  name: 'repair_json',
  description:
    'Repair damaged JSON, fitted to a schema if given, and list the changes. Use `repaired` only if `valid`.',
  inputSchema: REPAIR_REQUEST,
  // Clients hold even a failed result to this schema, and x402's terms come as one.
  outputSchema: { type: 'object', anyOf: [REPAIR_ANSWER, PAYMENT_TERMS] },
  readOnly: true,
}
/** Not declared read-only, so that no spelling guess can stand for consent to the fallback. */
const STRICTLY = [{ name: REPAIR_JSON.name, inputSchema: REPAIR_REQUEST }]

export interface Desk {
  gate: Gate
  perform: Perform
  repair: Repairer
  hasFallback: boolean
  buyerOf(c: Context): Buyer
}

export async function answerMcp(c: Context, desk: Desk): Promise<Response> {
  const body = await desk.gate.readBody(c)
  let parsedBody: unknown
  try {
    parsedBody = readMessage(body)
  } catch {
    return jsonResponse(protocolError(ProtocolErrorCode.ParseError, 'the body must be JSON'), 400)
  }
  if (Array.isArray(parsedBody))
    return jsonResponse(
      protocolError(ProtocolErrorCode.InvalidRequest, 'send one message in each request'),
      400,
    )
  if (isToolCall(parsedBody)) await desk.gate.countCall(c)

  const others = await Promise.all(REGISTRY_TOOLS.map((name) => registryTool(name, desk)))
  const tools = [repairTool(c, desk), ...others]
  // The answer is always JSON, so there is no call to refuse a client that does not ask for events too.
  const headers = { ...c.req.header(), accept: 'application/json, text/event-stream' }
  const response = await exchange(new Request(c.req.url, { method: 'POST', headers }), parsedBody, () =>
    createServer(tools),
  )
  const { status } = response
  return new Response(unsealResults(await response.text()) || null, { status, headers: response.headers })
}

async function exchange(request: Request, parsedBody: unknown, serverOf: () => Server): Promise<Response> {
  if (!(await isLegacyRequest(request, parsedBody)))
    return createMcpHandler(serverOf, { legacy: 'reject', maxSubscriptions: 0 }).fetch(request, {
      parsedBody,
    })
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
  await serverOf().connect(transport)
  return transport.handleRequest(request, { parsedBody }).finally(() => transport.close())
}

async function registryTool(name: ToolName, { perform }: Desk): Promise<McpTool> {
  return {
    declaration: declare(await declarationOf(name)),
    call: async (args) => perform('tool', name, args),
  }
}

function repairTool(c: Context, { repair, hasFallback, buyerOf }: Desk): McpTool {
  const plain = declare(REPAIR_JSON)
  const annotations = { ...plain.annotations, openWorldHint: hasFallback, idempotentHint: !hasFallback }
  return {
    declaration: { ...plain, annotations } as Tool,
    async call(args, { meta }): Promise<McpOutcome> {
      const call = repairToolCall({ name: REPAIR_JSON.name, arguments: args }, { tools: STRICTLY })
      if (call.status === 'rejected') throw new TrueupError('INVALID_ARGS', call.message)
      try {
        const { json, receipt } = await repair(readRepairRequest(call.json), () => {
          const buyer = buyerOf(c)
          return { ...buyer, payment: meta['x402/payment'] ?? buyer.payment }
        })
        return { json, view: json, ...(receipt && { meta: { 'x402/payment-response': receipt.settlement } }) }
      } catch (error) {
        if (!(error instanceof PaymentRequired)) throw error
        const json = JSON.stringify(error.terms[2])
        return { json, view: json, isError: true }
      }
    },
  }
}
