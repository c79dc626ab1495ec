// An MCP server over a list of tools, for either transport and both protocol families.

import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from '@modelcontextprotocol/server'
import { TrueupError } from '../errors.js'
import type { OfferedTool } from '../toolbox.js'
import { VERSION } from '../version.js'
import { argumentsText, sealResult } from './wire.js'

export interface McpTool {
  declaration: Tool
  /** `args` is the client's own text. A {@link TrueupError} becomes a failed result that the model can read. */
  call(args: string, context: CallContext): Promise<McpOutcome>
}

export interface CallContext {
  signal: AbortSignal
  meta: Record<string, unknown>
}

export interface McpOutcome {
  /** The structured result, as exact JSON. */
  json: string
  /** What the model reads. */
  view: string
  isError?: boolean
  meta?: Record<string, unknown>
}

/** A tool of the registry as MCP declares it. Unless told otherwise, clients take a tool for destructive. */
export function declare(tool: Omit<OfferedTool, 'tool' | 'group' | 'isDefault'>): Tool {
  const { name, description, inputSchema, outputSchema, readOnly } = tool
  const annotations = {
    readOnlyHint: readOnly,
    destructiveHint: !readOnly,
    idempotentHint: readOnly,
    openWorldHint: false,
  }
  return { name, description, inputSchema, outputSchema, annotations } as Tool
}

/** The SDK's `McpServer` would refuse almost-right arguments before a tool could repair them. */
export function createServer(tools: readonly McpTool[]): Server {
  const server = new Server({ name: 'trueup', version: VERSION }, { capabilities: { tools: {} } })
  server.setRequestHandler('tools/list', () => ({ tools: tools.map((tool) => tool.declaration) }))
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    const tool = find(tools, params.name)
    try {
      const context = { signal: mcpReq.signal, meta: mcpReq._meta ?? {} }
      const { json, view, isError, meta } = await tool.call(argumentsText(params.arguments), context)
      return {
        content: [{ type: 'text', text: view }],
        structuredContent: sealResult(json),
        ...(isError && { isError }),
        ...(meta && { _meta: meta }),
      }
    } catch (error) {
      if (!(error instanceof TrueupError)) throw error
      return { content: [{ type: 'text', text: `${error.code}: ${error.message}` }], isError: true }
    }
  })
  return server
}

function find(tools: readonly McpTool[], name: string): McpTool {
  const tool = tools.find(({ declaration }) => declaration.name === name)
  if (tool) return tool
  const names = tools.map(({ declaration }) => declaration.name).join(', ')
  const message = `there is no tool ${JSON.stringify(name.slice(0, 80))}; the tools are ${names}`
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message)
}
