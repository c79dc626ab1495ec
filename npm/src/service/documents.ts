// How the service describes itself: `/openapi.yaml` and `/llms.txt`.

import { callTool } from '../tools.js'
import { VERSION } from '../version.js'
import { declarationOf } from './declarations.js'
import * as schemas from './schemas.js'
import type { Settings } from './settings.js'

const SUMMARY =
  "Turns a language model's almost-right JSON and tool calls into what it meant, says what it changed, " +
  'and refuses when it cannot know.'

const json = (schema: unknown): object => ({ 'application/json': { schema } })
const named = (name: string): object => json({ $ref: `#/components/schemas/${name}` })
const refusal = (description: string): object => ({ description, content: named('Error') })
const header = (description: string): object => ({ description, schema: { type: 'string' } })

const FORBIDDEN = { 403: refusal('The Host or the Origin is not allowed') }
const REFUSALS = {
  400: refusal('A bad body or schema, or a passed limit on work'),
  ...FORBIDDEN,
  413: refusal('The body is too large'),
  429: { ...refusal('The daily limit is used up'), headers: { 'Retry-After': header('In seconds') } },
  503: refusal('The work took too long, or no more client addresses can be counted today'),
}

function get(
  operationId: string,
  summary: string,
  type: string,
  schema: object = { type: 'string' },
): object {
  const responses = { 200: { description: summary, content: { [type]: { schema } } }, ...FORBIDDEN }
  return { get: { operationId, summary, responses } }
}

function post(
  operationId: string,
  summary: string,
  name: string,
  responses: object = {},
  more: object = {},
): object {
  const answer = {
    description: 'The answer, also for a text that could not be used',
    content: named(`${name}Answer`),
  }
  const requestBody = { required: true, content: named(`${name}Request`) }
  return {
    post: {
      operationId,
      summary,
      ...more,
      requestBody,
      responses: { 200: answer, ...REFUSALS, ...responses },
    },
  }
}

const PAYMENT_HEADERS = [
  {
    name: 'X-PAYMENT',
    in: 'header',
    ...header('An x402 v1 payment. Its receipt comes in X-PAYMENT-RESPONSE.'),
  },
  {
    name: 'PAYMENT-SIGNATURE',
    in: 'header',
    ...header('An x402 v2 payment. Its receipt comes in PAYMENT-RESPONSE.'),
  },
]
const PAYMENT_ANSWERS = {
  402: {
    description: 'The fallback must be paid for. The body has the terms in x402 v1.',
    headers: { 'PAYMENT-REQUIRED': header('The terms in x402 v2, as base64') },
    content: named('PaymentTerms'),
  },
  502: refusal('The facilitator could not verify the payment'),
}
const MCP_ANSWERS = {
  200: { description: 'The JSON-RPC response', content: named('McpAnswer') },
  202: { description: 'A notification was taken' },
  400: { description: 'A bad message', content: json({ type: 'object', required: ['error'] }) },
}

export async function openApi(): Promise<string> {
  const { inputSchema, outputSchema } = await declarationOf('recover_tool_calls')
  const message = { type: 'object', required: ['jsonrpc'], properties: { jsonrpc: { const: '2.0' } } }
  const document = {
    openapi: '3.1.0',
    info: { title: 'trueup', version: VERSION, description: SUMMARY },
    paths: {
      '/v1/repair': post('repair', 'Repair JSON', 'Repair', PAYMENT_ANSWERS, { parameters: PAYMENT_HEADERS }),
      '/v1/validate': post('validate', 'Validate JSON, and repair nothing', 'Validate'),
      '/v1/tool-calls': post('recoverToolCalls', "Recover the tool calls in a model's output", 'ToolCalls'),
      '/mcp': post('mcp', 'Stateless MCP over Streamable HTTP', 'Mcp', MCP_ANSWERS),
      '/': get('playground', 'The playground', 'text/html'),
      '/llms.txt': get('summary', 'A summary for agents', 'text/plain'),
      '/openapi.yaml': get('openApi', 'This file', 'application/yaml'),
      '/healthz': get('health', 'Whether the service is up', 'application/json', schemas.HEALTH),
    },
    components: {
      schemas: {
        RepairRequest: schemas.REPAIR_REQUEST,
        RepairAnswer: schemas.REPAIR_ANSWER,
        ValidateRequest: schemas.VALIDATE_REQUEST,
        ValidateAnswer: schemas.VALIDATE_ANSWER,
        ToolCallsRequest: inputSchema,
        ToolCallsAnswer: (outputSchema['properties'] as Record<string, unknown>)['result'],
        McpRequest: message,
        McpAnswer: message,
        PaymentTerms: schemas.PAYMENT_TERMS,
        Error: schemas.ERROR,
      },
    },
  }
  return (await callTool('json_to_yaml', { text: JSON.stringify(document) })).result
}

export function summaryForAgents({ dailyLimit, maxBodyBytes, fallback }: Settings): string {
  const price = fallback?.till
    ? `It costs $${fallback.till.price} in USDC on ${fallback.till.network.name}, only on success: status 402 ` +
      'gives the x402 terms (v1 and v2).'
    : 'It is free.'
  const model = fallback
    ? `With "allow_llm_fallback": true, a text that cannot be repaired exactly goes to a model. Its validated ` +
      `answer has the method llm-repair and the status best_guess. ${price}`
    : 'There is no model fallback here, and nothing is sent elsewhere.'
  return `# trueup

> ${SUMMARY}

- POST /v1/repair {input, schema?, allow_llm_fallback?} gives {valid, status, method, repaired, changes}. Use \`repaired\` only if \`valid\`. Otherwise \`status\` is incomplete, ambiguous or unresolved, and \`errors\` say why.
- POST /v1/validate {input, schema} gives {valid, status, errors}.
- POST /v1/tool-calls {output, tools} gives {verdict, calls, rejected, content, reasoning}. \`calls\` has only what is safe to run.
- POST /mcp is MCP over Streamable HTTP, with the tools repair_json, validate_json and recover_tool_calls.

${model}

A body may have ${maxBodyBytes} bytes. ${dailyLimit === undefined ? 'There is no daily limit.' : `Each address has ${dailyLimit} calls a day.`}

## Docs

- [OpenAPI](/openapi.yaml): every field and status code
`
}
