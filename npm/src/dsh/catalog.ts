// The tools that a request showed to the model, compiled.

import { type CompiledTools, compileTools } from '../index.js'
import { Snapshot } from '../snapshot.js'
import type { ToolSchema } from './harness.js'

/** dsh copies every schema for each request, so what was compiled before is known by its content. */
export class Catalog {
  readonly #readOnlyTools: ReadonlySet<string>
  /** Each tool by itself under its name, and all together under none. */
  readonly #known = new Map<string | undefined, { snapshot: Snapshot; compiled: CompiledTools }>()

  constructor(readOnlyTools: ReadonlySet<string>) {
    this.#readOnlyTools = readOnlyTools
  }

  all(tools: readonly ToolSchema[]): CompiledTools {
    return this.#compile(undefined, tools)
  }

  /** What a call to `name` is checked against. With the right name it need not pay for the other tools. */
  for(name: string, tools: readonly ToolSchema[]): CompiledTools {
    const tool = tools.find((tool) => tool.name === name)
    return tool ? this.#compile(name, [tool]) : this.all(tools)
  }

  #compile(key: string | undefined, tools: readonly ToolSchema[]): CompiledTools {
    const declarations = tools.map(({ name, parameters }) => ({
      name,
      parameters,
      annotations: { readOnlyHint: this.#readOnlyTools.has(name) },
    }))
    const known = this.#known.get(key)
    if (known?.snapshot.matches(declarations)) return known.compiled
    let compiled = compileTools(declarations)
    const unusable = new Set(compiled.disabled.map(({ name }) => name))
    if (unusable.size > 0) {
      // dsh runs a tool whatever its schema is like, so its calls are only held to be whole JSON objects.
      const parameters = { type: 'object' }
      compiled = compileTools(
        declarations.map((tool) => (unusable.has(tool.name) ? { ...tool, parameters } : tool)),
      )
    }
    this.#known.set(key, { snapshot: new Snapshot(declarations), compiled })
    return compiled
  }
}
