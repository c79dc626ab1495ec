// The file tools. They are the command line's, so that both share one journal and one lock.

import { runCommand } from '../command.js'
import { TrueupError } from '../errors.js'
import type { OfferedTool, ToolboxConfig } from '../toolbox.js'
import type { McpOutcome } from './server.js'

export const FILES_GROUP = 'Files'

export function fileTools(root: string, { toolPrefix, only }: ToolboxConfig): OfferedTool[] {
  const listed: OfferedTool[] = JSON.parse(run(['tools', `--root=${root}`], ''))
  return listed
    .filter(({ group }) => group === FILES_GROUP && !only?.length)
    .map((tool) =>
      Object.assign(tool, { tool: tool.name, name: toolPrefix ? `${toolPrefix}__${tool.name}` : tool.name }),
    )
}

export function callFileTool(root: string, tool: string, args: string): McpOutcome {
  const json = run(['call', tool, `--root=${root}`], args)
  return { json, view: JSON.stringify(JSON.parse(json).result, null, 2) }
}

function run(words: string[], input: string): string {
  const output: Buffer[] = []
  const status = runCommand([...words, '--json'], {
    readStdin: () => Buffer.from(input),
    writeStdout: ({ text }) => void output.push(Buffer.from(text)),
  })
  const json = Buffer.concat(output).toString().trimEnd()
  if (status === 0) return json
  const { code, message } = JSON.parse(json).error
  throw new TrueupError(code, message)
}
