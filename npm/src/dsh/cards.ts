// How dsh shows a call to one of the tools. It asks again on each reload, so cards follow from the log alone.

import type { CallArguments, OfferedTool, ToolOutcome, Toolbox } from '../toolbox.js'
import type { Card, FileDiff } from './harness.js'

/** A diff card holds both texts whole, and stays in the conversation's log. */
const MAX_SIDE_BYTES = 256 << 10
const SIDES = ['left', 'right']

export function isDiff({ tool }: OfferedTool): boolean {
  return tool === 'text_diff' || tool === 'json_diff'
}

export function callCard(toolbox: Toolbox, offered: OfferedTool, args: unknown): Card {
  const { name, tool } = offered
  const diff = isDiff(offered) && diffOf(args, {})
  if (diff) return diffCard(name, diff)
  let paths: string[] = []
  try {
    paths = toolbox.files(tool, args as CallArguments).map(({ path }) => path)
  } catch {
    // Bad arguments get a card too. The call's result says what is wrong with them.
  }
  return {
    card: 'generic',
    title: [name, ...paths].join(' '),
    kind: paths.length > 0 ? 'read' : 'other',
    rawInput: args,
    locations: paths.map((path) => ({ path })),
  }
}

export function diffCard(title: string, diff: FileDiff): Card {
  return { card: 'diff', title, diffs: [diff] }
}

/** Both sides of a diff, from the arguments or from the files that they name. */
export function diffOf(args: unknown, files: ToolOutcome['files']): FileDiff | undefined {
  const given: Record<string, unknown> = Object(args)
  const [oldText, newText] = SIDES.map((side) => {
    const bytes = files[side]
    if (!bytes) return given[side]
    return bytes.length <= MAX_SIDE_BYTES ? new TextDecoder().decode(bytes) : undefined
  })
  if (typeof oldText !== 'string' || typeof newText !== 'string') return undefined
  return { path: SIDES.map((side) => given[`${side}_file`] ?? side).join(' → '), oldText, newText }
}
