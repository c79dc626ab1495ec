// One WebAssembly module and its live instance: text in, a reply out, and a fresh start after a trap.

import { host } from '#host'
import type * as Module from '../generated/exports.js'
import { type ErrorCode, TrueupError } from './errors.js'
import type { TextView } from './host.js'
import { Reply } from './reply.js'
import { Disguise } from './surrogates.js'

/** What every one of the package's modules exports. */
type BaseExports = Pick<typeof Module, 'memory' | 'reserve_input' | 'refuse_input' | 'input_has_replacement'>

const FIRST_INPUT_BYTES = 1 << 16
/** A text gets room for its worst case, three bytes a unit, unless that passes this. Then it is measured. */
const UNMEASURED_INPUT_BYTES = 6 << 20
/** WebAssembly memory never shrinks, so an instance that has grown past this is let go. */
const KEPT_MEMORY_BYTES = 64 << 20
/** None of these ever runs here. */
export const IMPORTS = {
  // wasm-bindgen asks for this to pass JavaScript objects, and only numbers are passed.
  './trueup_js_bg.js': { __wbindgen_init_externref_table() {} },
  // Only the command line calls out, and it has an instance of its own.
  host: { perform() {}, collect() {} },
}

let instancesMade = 0

export class Instance<Exports extends BaseExports> {
  /** Tells instances apart without keeping one alive. */
  readonly id = instancesMade++
  readonly exports: Exports
  #numbers!: Uint32Array
  #text!: TextView
  #inputAddress = 0
  #inputCapacity = 0
  isOvergrown = false
  /** A trap unwinds nothing, so after one the stack and the heap can no longer be trusted. */
  hasTrapped = false

  constructor(module: WebAssembly.Module) {
    this.exports = new WebAssembly.Instance(module, IMPORTS).exports as Exports
    this.#look()
    this.#reserve(FIRST_INPUT_BYTES)
  }

  /**
   * Writes `text`, runs an export on its length, and opens the reply. It lasts until the next call.
   * A stream brings the `disguise` that has hidden its pieces.
   */
  call(text: string, run: (exports: Exports, length: number) => number, disguise?: Disguise): Reply {
    this.#reserve(text.length * 3 <= UNMEASURED_INPUT_BYTES ? text.length * 3 : host.utf8Length(text))
    let length = this.#text.writeUtf8(text, this.#inputAddress, this.#inputCapacity)
    // Only ASCII takes one byte a unit.
    if (length !== text.length && this.exports.input_has_replacement(length) && !text.isWellFormed()) {
      disguise = new Disguise()
      length = this.#text.writeUtf8(disguise.hide(text), this.#inputAddress, this.#inputCapacity)
    }
    return this.#open(run(this.exports, length), disguise)
  }

  #reserve(bytes: number): void {
    if (bytes <= this.#inputCapacity) return
    const address = this.exports.reserve_input(bytes) >>> 0
    if (address === 0) this.#open(this.exports.refuse_input(bytes))
    this.#inputAddress = address
    this.#inputCapacity = bytes
    this.#look()
  }

  #open(address: number, disguise?: Disguise): Reply {
    // Memory that grows leaves its old views empty.
    if (this.#numbers.length === 0) this.#look()
    const numbers = this.#numbers
    const header = address >>> 2
    const start = numbers[header + 1]!
    const width = numbers[header + 3]!
    const end = start + numbers[header + 2]! * width
    const text =
      start === end ? '' : width === 1 ? this.#text.readAscii(start, end) : this.#text.readUtf16(start, end)
    const reply = new Reply(numbers, header + 4, disguise ? disguise.reveal(text) : text)
    if (numbers[header] !== 0) throw readError(reply)
    return reply
  }

  #look(): void {
    const { buffer } = this.exports.memory
    this.#numbers = new Uint32Array(buffer)
    this.#text = host.textView(buffer)
    this.isOvergrown = buffer.byteLength > KEPT_MEMORY_BYTES
  }
}

function readError(reply: Reply): TrueupError {
  const code = reply.text() as ErrorCode
  const message = reply.text()
  const fields = reply.list(() => [reply.text(), reply.flag() ? reply.text() : reply.number()] as const)
  return new TrueupError(code, message, Object.fromEntries(fields))
}

export class Engine<Exports extends BaseExports> {
  readonly #file: string
  #module: WebAssembly.Module | undefined
  #instance: Instance<Exports> | undefined

  /** Nothing is loaded before the first use. */
  constructor(file: string) {
    this.#file = file
  }

  /**
   * Does one job on the live instance, or on the earlier one that holds a stream. The job must not run a
   * caller's code, which could start another.
   */
  use<T>(job: (instance: Instance<Exports>) => T, instance = this.#live()): T {
    try {
      return job(instance)
    } catch (error) {
      if (error instanceof TrueupError) throw error
      instance.hasTrapped = true
      throw new TrueupError('ENGINE_FAILURE', `the engine stopped and was reset: ${error}`, { cause: error })
    } finally {
      if ((instance.isOvergrown || instance.hasTrapped) && instance === this.#instance)
        this.#instance = undefined
    }
  }

  #live(): Instance<Exports> {
    return (this.#instance ??= new Instance((this.#module ??= host.compile(this.#file))))
  }
}

/** The module behind `trueup`. */
export const engine = new Engine<typeof Module>('trueup.wasm')
export type Core = Instance<typeof Module>
