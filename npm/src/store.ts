// What is compiled inside the engine: schemas, tools, options and dialects, each kind in a store of its own.

import type { Core } from './engine.js'

/** The index of what was not given. */
export const NONE = -1

// A store is bounded. When it is full it forgets everything, and what is still in use is compiled again.
// That also frees what was dropped in a program that never yields to a finaliser.
const MAX_ITEMS = 2048
const MAX_UNITS = 2 << 20

type Compiler = Extract<keyof Core['exports'], `compile_${string}`>

export class Store {
  readonly #compiler: Compiler
  readonly #indices = new Map<string, number>()
  #units = 0
  #instanceId = -1
  #clearings = 0

  constructor(compiler: Compiler) {
    this.#compiler = compiler
  }

  /** A number that changes whenever earlier indices stop holding. */
  eraIn(core: Core): number {
    if (this.#instanceId !== core.id) this.#clear(core)
    return this.#clearings
  }

  /** The index of what a request compiles to, which holds until this store is asked for another. */
  indexOf(request: string, core: Core): number {
    this.eraIn(core)
    const known = this.#indices.get(request)
    if (known !== undefined) return known
    if (this.#indices.size === MAX_ITEMS || this.#units > MAX_UNITS) this.#clear(core)
    const index = this.#indices.size
    core.call(request, (exports, length) => exports[this.#compiler](length, index))
    this.#indices.set(request, index)
    this.#units += request.length
    return index
  }

  #clear(core: Core): void {
    this.#indices.clear()
    this.#units = 0
    this.#instanceId = core.id
    this.#clearings++
  }
}

/** A request that remembers its index, and so is not looked up on each use. */
export class Stored {
  readonly #store: Store
  readonly #request: string
  #index = 0
  #era = -1

  constructor(store: Store, request: string) {
    this.#store = store
    this.#request = request
  }

  indexIn(core: Core): number {
    if (this.#era !== this.#store.eraIn(core)) {
      this.#index = this.#store.indexOf(this.#request, core)
      this.#era = this.#store.eraIn(core)
    }
    return this.#index
  }
}
