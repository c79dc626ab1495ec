// The official MCP clients, in each way that they can speak, and the command that they are compared with.

import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js'

export const BIN = resolve('node_modules/.bin/trueup')
const INFO = { name: 'test', version: '1' }

function family(create, Stdio, Http, callWith) {
  const connect = async (transport) => {
    const client = create()
    await client.connect(transport)
    const call = (name, args, { meta, ...options } = {}) =>
      callWith(client, { name, arguments: args, _meta: meta }, options)
    return { client, call, tools: (await client.listTools()).tools }
  }
  return {
    overStdio: (...args) => connect(new Stdio({ command: process.execPath, args: [BIN, 'mcp', ...args] })),
    overHttp: (url) => connect(new Http(new URL('/mcp', url))),
  }
}

const v2 = (options) =>
  family(
    () => new Client(INFO, options),
    StdioClientTransport,
    StreamableHTTPClientTransport,
    (client, params, options) => client.callTool(params, options),
  )

export const CLIENTS = {
  v1: family(
    () => new ClientV1(INFO),
    StdioV1,
    HttpV1,
    (client, params, options) => client.callTool(params, undefined, options),
  ),
  'v2 on 2025-11-25': v2({}),
  'v2 on 2026-07-28': v2({ versionNegotiation: { mode: { pin: '2026-07-28' } } }),
}

/** The receipt that `trueup call` prints. */
export function trueupCall(tool, args) {
  return JSON.parse(execFileSync(process.execPath, [BIN, 'call', tool], { input: JSON.stringify(args) }))
}
