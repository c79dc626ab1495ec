// The tools as a host offers them to a model: small limits, files in place of long texts, and a text view.

import { TrueupError } from './errors.js'
import { type Repair, readValue } from './results.js'
import { Snapshot } from './snapshot.js'
import { ABSENT, engine } from './tools-engine.js'
import type { ToolConfig, ToolDeclaration, ToolName, ToolReceipt } from './tools.js'

export interface ToolboxConfig extends ToolConfig {
  /** With one, tools are named `PREFIX__NAME`. */
  toolPrefix?: string | undefined
  /** The tools to offer, by their own names. Without it, those of the default groups. */
  only?: readonly string[] | undefined
}

export interface OfferedTool extends Omit<ToolDeclaration, 'name' | 'example'> {
  /** What the model calls it. */
  name: string
  /** Its name in the registry. */
  tool: ToolName
  isDefault: boolean
}

export interface FileRequest {
  /** The argument that the file stands in for. */
  input: string
  /** As the model wrote it. The host decides what may be read. */
  path: string
}

export interface ToolOutcome {
  receipt: ToolReceipt
  /** The receipt as exact JSON. */
  json: string
  /** What the model reads. */
  view: string
  /** The files that were read, by the argument that each stood in for. */
  files: Record<string, Uint8Array>
}

/** A call's arguments as an object, or as the text that the model wrote. */
export type CallArguments = string | Record<string, unknown>
export type FileReader = (path: string, maxBytes: number) => Uint8Array | Promise<Uint8Array>

export class Toolbox {
  readonly tools: OfferedTool[]
  readonly maxFileBytes: number
  readonly #config: string

  /** Throws a {@link TrueupError} for a key or a value that the config does not take. */
  constructor(config: ToolboxConfig = {}) {
    this.#config = new Snapshot(config).json
    ;[this.maxFileBytes, this.tools] = engine.use((instance) => {
      const reply = instance.call(this.#config, (exports, length) => exports.offer_tools(length))
      const readTool = (): OfferedTool => ({
        ...JSON.parse(reply.text()),
        tool: reply.text(),
        group: reply.text(),
        isDefault: reply.flag(),
      })
      return [reply.number(), reply.list(readTool)] as const
    })
  }

  /** The files that a call names. */
  files(tool: ToolName, args: CallArguments): FileRequest[] {
    return this.#files(this.#request(tool, args))
  }

  /** Runs a tool, on the files that `readFile` gives for the paths in its arguments. */
  async call(tool: ToolName, args: CallArguments, readFile: FileReader): Promise<ToolOutcome> {
    const request = this.#request(tool, args)
    const named = this.#files(request)
    const files = await Promise.all(named.map(({ path }) => readFile(path, this.maxFileBytes)))
    if (!files.every((bytes) => ArrayBuffer.isView(bytes))) {
      throw new TrueupError('INVALID_ARGS', 'a file must be read as a Uint8Array')
    }
    return engine.use((instance) => {
      const reply = instance.call(request, (exports, length) => {
        for (const [index, bytes] of files.entries()) {
          const address = exports.reserve_text(index, bytes.length) >>> 0
          if (address === 0) return exports.refuse_input(bytes.length)
          new Uint8Array(exports.memory.buffer).set(bytes, address)
        }
        return exports.call_offered(length, files[0]?.length ?? ABSENT, files[1]?.length ?? ABSENT)
      })
      const view = reply.text()
      const json = reply.text()
      const read = Object.fromEntries(named.map(({ input }, index) => [input, files[index]!]))
      return { receipt: readValue(reply, json) as ToolReceipt, json, view, files: read }
    })
  }

  #request(tool: ToolName, args: CallArguments): string {
    return `${tool}\n${this.#config}\n${typeof args === 'string' ? args : new Snapshot(args).json}`
  }

  #files(request: string): FileRequest[] {
    return engine.use((instance) => {
      const reply = instance.call(request, (exports, length) => exports.tool_files(length))
      return reply.list(() => ({ input: reply.text(), path: reply.text() }))
    })
  }
}

/** The one short line that tells a model how its call was repaired. */
export function repairNote(repairs: readonly Repair[]): string {
  const request = JSON.stringify(repairs.map(({ rule, places }) => [rule, places[0]?.path ?? '']))
  return engine.use((instance) =>
    instance.call(request, (exports, length) => exports.repair_note(length)).text(),
  )
}

/** Whether the words of `text` stand in a row in `source`, whatever their case, escapes and line numbers. */
export function isCopy(text: string, source: string): boolean {
  const request = `${JSON.stringify(text.toWellFormed())}\n${source.toWellFormed()}`
  return engine.use((instance) => instance.call(request, (exports, length) => exports.is_copy(length)).flag())
}
