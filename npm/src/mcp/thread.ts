// What runs on each of the MCP server's threads: one call at a time.

import { workerData } from 'node:worker_threads'
import { takeJobs } from '../threads.js'
import { Toolbox, type ToolboxConfig } from '../toolbox.js'
import type { ToolName } from '../tools.js'
import { callFileTool } from './files.js'
import { readerUnder } from './root.js'
import type { McpOutcome } from './server.js'

export interface Setup {
  config: ToolboxConfig
  /** The real path of the only folder whose files may be used. */
  root: string | undefined
}

export interface Job {
  tool: ToolName
  args: string
  needsRoot: boolean
}

const { config, root } = workerData as Setup
const toolbox = new Toolbox(config)
const readFile = readerUnder(root)

takeJobs<Job, McpOutcome>(async ({ tool, args, needsRoot }) => {
  if (needsRoot && root !== undefined) return callFileTool(root, config, tool, args)
  const { json, view } = await toolbox.call(tool, args, readFile)
  return { json, view }
})
