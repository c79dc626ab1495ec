// A stream's state inside the engine, and the way there for its pieces.

import { type Core, engine } from './engine.js'
import { TrueupError } from './errors.js'
import type { Reply } from './reply.js'
import { Disguise } from './surrogates.js'

// A stream stays in the instance that it was opened in, even once the engine has let that go. So a dropped
// stream is freed by its finaliser or, in a program that never yields to one, along with the grown instance.
const finalisers = new WeakMap<Core, FinalizationRegistry<number>>()

function finaliserOf(core: Core): FinalizationRegistry<number> {
  let finaliser = finalisers.get(core)
  if (!finaliser) finalisers.set(core, (finaliser = new FinalizationRegistry((handle) => free(core, handle))))
  return finaliser
}

function free(core: Core, handle: number): void {
  if (!core.hasTrapped) core.exports.close_stream(handle)
}

export class Channel {
  /** All the text that was pushed. */
  text = ''
  #core: Core | undefined
  readonly #handle: number
  readonly #disguise = new Disguise()
  /** The first half of a surrogate pair, waiting for its second. */
  #half = ''

  /** `open` replies with the handle of a new stream. */
  constructor(open: (core: Core) => Reply) {
    const [core, handle] = engine.use((live) => [live, open(live).number()] as const)
    this.#core = core
    this.#handle = handle
    finaliserOf(core).register(this, handle, this)
  }

  push<T>(chunk: string, read: (reply: Reply) => T): T {
    const joined = this.#half + chunk
    const isCut = (joined.charCodeAt(joined.length - 1) & 0xfc00) === 0xd800
    const result = this.send(isCut ? joined.slice(0, -1) : joined, false, read)
    this.#half = isCut ? joined.slice(-1) : ''
    this.text += chunk
    return result
  }

  /** Sends the half of a pair that is waiting, if one is. */
  flush(read: (reply: Reply) => unknown): void {
    if (this.#half) this.send(this.#half, false, read)
    this.#half = ''
  }

  send<T>(piece: string, isEvent: boolean, read: (reply: Reply) => T): T {
    return this.use((core, handle, disguise) => {
      const hidden = disguise.hide(piece)
      const push = (exports: Core['exports'], length: number): number =>
        exports.push_to_stream(length, handle, isEvent ? 1 : 0)
      return read(core.call(hidden, push, disguise))
    })
  }

  use<T>(job: (core: Core, handle: number, disguise: Disguise) => T): T {
    if (!this.#core) throw new TrueupError('INVALID_ARGS', 'the stream has ended')
    if (this.#core.hasTrapped)
      throw new TrueupError('ENGINE_FAILURE', 'the engine was reset while this stream was open')
    return engine.use((core) => job(core, this.#handle, this.#disguise), this.#core)
  }

  close(): void {
    if (!this.#core) return
    finaliserOf(this.#core).unregister(this)
    free(this.#core, this.#handle)
    this.#core = undefined
  }
}
