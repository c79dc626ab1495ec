#!/usr/bin/env node
// `npx trueup`. Every command is the Rust one, except those that need Node's own event loop.

/** Each parses its own flags. `NODE_COMMANDS` in `cli/src/lib.rs` lists them in the help. */
const NODE_COMMANDS = new Map<string | undefined, () => Promise<{ main(args: string[]): Promise<number> }>>([
  ['mcp', () => import('./mcp/main.js')],
  ['serve', () => import('./service/main.js')],
])

const words = process.argv.slice(2)
const load = NODE_COMMANDS.get(words[0])
process.exitCode = load
  ? await (await load()).main(words.slice(1))
  : (await import('./command.js')).runCommand(words)
