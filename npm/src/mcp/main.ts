// `trueup mcp`

import { realpathSync, statSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { ToolboxConfig } from '../toolbox.js'
import { offerTools } from './offer.js'
import { createServer } from './server.js'
import { StdioTransport } from './stdio.js'

const HELP = `Serve the tools to an MCP client over stdio.

Usage: trueup mcp [--root DIR] [--only NAME,...] [--config JSON]

  --root DIR       Let the tools use the files under DIR. Without it they use none.
  --only NAME,...  Offer only these tools and groups, such as json,text,hash_text.
  --config JSON    The tools' limits and prefix, such as '{"maxMatches": 50}'.`

/** Resolves to the exit code once the server has started. It runs until stdin closes. */
export async function main(args: string[]): Promise<number> {
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: args.includes('--only'),
      options: {
        root: { type: 'string' },
        only: { type: 'string', multiple: true, default: [] },
        config: { type: 'string', default: '{}' },
        help: { type: 'boolean', short: 'h' },
      },
    })
    if (values.help) {
      console.log(HELP)
      return 0
    }
    const tools = await offerTools({
      root: values.root === undefined ? undefined : realFolder(values.root),
      only: [...values.only, ...positionals].flatMap((names) => names.split(',')).map((name) => name.trim()),
      config: readConfig(values.config),
    })
    serveStdio(() => createServer(tools), { transport: new StdioTransport() })
    return 0
  } catch (error) {
    console.error(`trueup mcp: ${(error as Error).message}`)
    return 1
  }
}

function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path)
  throw new Error(`--root must be a folder, and ${JSON.stringify(path)} is none`)
}

function readConfig(json: string): ToolboxConfig {
  try {
    return JSON.parse(json)
  } catch (cause) {
    throw new Error(`--config must be a JSON object: ${(cause as Error).message}`, { cause })
  }
}
