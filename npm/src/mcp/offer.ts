// Which tools `trueup mcp` offers.

import { TrueupError } from '../errors.js'
import { Threads } from '../threads.js'
import { type OfferedTool, Toolbox, type ToolboxConfig } from '../toolbox.js'
import { listTools } from '../tools.js'
import { FILES_GROUP, fileTools } from './files.js'
import { type McpOutcome, type McpTool, declare } from './server.js'
import type { Job, Setup } from './thread.js'

/** A call can be cancelled here, so it may take far more than a host that runs it in line would allow. */
const INPUT_LIMITS = { maxInputBytes: 16 << 20, regexInputBytes: 16 << 20 }

export interface Offer {
  root: string | undefined
  /** Tools and groups. Without any, all. */
  only: readonly string[]
  config: ToolboxConfig
}

export async function offerTools({ root, only, config: given }: Offer): Promise<McpTool[]> {
  const plain = await listTools()
  const config = { ...INPUT_LIMITS, only: plain.map(({ name }) => name), ...given }
  const tools = choose(
    [...new Toolbox(config).tools, ...(root === undefined ? [] : fileTools(root, given))],
    only,
  )
  const threads = new Threads<Job, McpOutcome>('mcp-thread.js', { config, root } satisfies Setup)
  const declarationOf = (tool: OfferedTool): OfferedTool =>
    root === undefined ? { ...tool, ...plain.find(({ name }) => name === tool.tool), name: tool.name } : tool
  return tools.map((tool) => ({
    declaration: declare(declarationOf(tool)),
    // No write is left halfway.
    call: (args, { signal }) =>
      threads.run({ tool: tool.tool, args, needsRoot: tool.group === FILES_GROUP }, signal, tool.readOnly),
  }))
}

function choose(tools: OfferedTool[], only: readonly string[]): OfferedTool[] {
  const namesOf = (tool: OfferedTool): string[] => [tool.tool, groupOf(tool)]
  const wanted = only.map((name) => name.toLowerCase())
  const unknown = wanted.find((name) => !tools.some((tool) => namesOf(tool).includes(name)))
  if (unknown !== undefined) {
    const groups = [...new Set(tools.map(groupOf))].join(', ')
    const message = `there is no tool or group ${JSON.stringify(unknown)}; the groups are ${groups}`
    throw new TrueupError('UNSUPPORTED_OPTION', message)
  }
  return tools.filter((tool) => only.length === 0 || namesOf(tool).some((name) => wanted.includes(name)))
}

function groupOf({ group }: OfferedTool): string {
  return group.toLowerCase().replaceAll(' ', '-')
}
