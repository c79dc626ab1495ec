// A tool of the registry as dsh takes it.

import { isRecord } from '../arguments.js'
import { TrueupError } from '../errors.js'
import type { CallArguments, OfferedTool, Toolbox } from '../toolbox.js'
import { callCard, diffCard, diffOf, isDiff } from './cards.js'
import type { Context, Execution, FileDiff, ToolDefinition } from './harness.js'

/** Parsing with a reviver takes several times as long, so it is kept for JSON that may need one. */
const MAY_LOSE_A_NUMBER = /\d{16}|\d[eE]|[:,[\s]-0/

export function defineTool(ctx: Context, toolbox: Toolbox, offered: OfferedTool): ToolDefinition {
  const { name, tool, description, inputSchema, outputSchema } = offered
  // The value holds neither exact numbers nor the files' texts, so these wait under the call's arguments.
  const views = new WeakMap<object, string>()
  const diffs = new WeakMap<object, FileDiff | undefined>()

  async function execute(args: unknown, execution: Execution): Promise<unknown> {
    execution.signal.throwIfAborted()
    const { json, view, files } = await toolbox
      .call(tool, args as CallArguments, (path, maxBytes) => readFile(ctx, execution, path, maxBytes))
      .catch(withCodeInMessage)
    views.set(Object(args), view)
    if (isDiff(offered)) diffs.set(Object(args), diffOf(args, files))
    return JSON.parse(json, MAY_LOSE_A_NUMBER.test(json) ? losslessNumber : undefined)
  }

  return {
    name,
    description,
    parameters: inputSchema,
    execute,
    isConcurrencySafe: () => offered.readOnly,
    presentCall: (args) => callCard(toolbox, offered, args),
    ...(isDiff(offered) && {
      presentResult: (_, { isError, meta }) => (meta && !isError ? diffCard(name, meta) : undefined),
    }),
    output: {
      schema: withOpenMaps(outputSchema),
      render(args, value) {
        const text = views.get(Object(args)) ?? JSON.stringify(value, undefined, 2)
        // A second rendering is of a value that another plugin has put in this one's place.
        views.delete(Object(args))
        return [{ type: 'text', text }]
      },
      ...(isDiff(offered) && { presentationMeta: (args) => diffs.get(Object(args)) ?? null }),
    },
  }
}

/** Through dsh's own file system, which may be confined or remote. */
async function readFile(
  ctx: Context,
  execution: Execution,
  path: string,
  maxBytes: number,
): Promise<Uint8Array> {
  const fs = ctx.get('fs')
  if (!fs) throw new Error(`cannot read ${path}: this profile has no file system; pass the text itself`)
  const { signal, agent } = execution
  const session = agent?.session
  const cwd = ctx.get('sandboxPolicy')?.resolve({ session }).workspaceRoot ?? session?.header.cwd
  return fs.readBytes(await fs.resolve(path, { cwd, signal }), signal, maxBytes)
}

/** Of an error, dsh shows the model only the message. */
function withCodeInMessage(error: unknown): never {
  throw error instanceof TrueupError ? new Error(`${error.code}: ${error.message}`, { cause: error }) : error
}

/** dsh refuses -0, infinities and bigints, so a number beyond 2^53 goes as its text. */
function losslessNumber(_: string, value: unknown, context?: { source: string }): unknown {
  if (typeof value !== 'number') return value
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? context?.source : value + 0
}

/** dsh takes `additionalProperties` only as a boolean. */
function withOpenMaps(schema: unknown): unknown {
  const open = (key: string, value: unknown): unknown =>
    (key === 'additionalProperties' && isRecord(value)) || value
  return JSON.parse(JSON.stringify(schema, open))
}
