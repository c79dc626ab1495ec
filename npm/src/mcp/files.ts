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

export function callFileTool(root: string, config: ToolboxConfig, tool: string, args: string): McpOutcome {
  const flags = [`--root=${root}`, `--config=${JSON.stringify(config)}`, '--for-model']
  const printed = run(['call', tool, ...flags], args)
  const end = printed.indexOf('\n')
  return { json: printed.slice(0, end), view: printed.slice(end + 1) }
}

function run(words: string[], input: string): string {
  const output: Buffer[] = []
  const status = runCommand([...words, '--json'], {
    readStdin: () => Buffer.from(input),
    writeStdout: ({ text }) => void output.push(Buffer.from(text)),
  })
  const printed = Buffer.concat(output).toString().trimEnd()
  if (status === 0) return printed
  const { code, message } = JSON.parse(printed).error
  throw new TrueupError(code, message)
}
