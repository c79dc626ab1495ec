import { checkOptions, checkText } from './arguments.js'
import { Channel } from './channel.js'
import { RECOVER_OPTIONS, type RecoverOptions, levelOf, recover } from './recover.js'
import type { Reply } from './reply.js'
import { type Recovery, readValue } from './results.js'
import { prepare } from './schemas.js'
import { NONE } from './store.js'

export interface RecoveryStream<T = unknown> {
  /**
   * Takes the next piece, and returns the value so far, or undefined before there is one. It is the same
   * object each time, updated in place. It is not fitted to the schema, so show it but do not act on it.
   */
  push(chunk: string): unknown
  /** What {@link recover} gives on the whole text. */
  end(): Recovery<T>
}

/** Follows JSON as it arrives, without reading any of it twice. */
export function createRecoveryStream<T = unknown>(options: RecoverOptions<T> = {}): RecoveryStream<T> {
  checkOptions<RecoverOptions>(options, RECOVER_OPTIONS)
  const schema = options.schema === undefined ? undefined : prepare(options.schema)
  const settled = { ...options, schema }
  const channel = new Channel((core) => {
    const index = schema?.indexIn(core) ?? NONE
    return core.call('', (exports) => exports.open_recovery_stream(index, levelOf(settled.effort)))
  })
  const partial = new PartialValue()
  const update = (reply: Reply): unknown => partial.update(reply)
  return {
    push(chunk) {
      checkText(chunk)
      return channel.push(chunk, update)
    },
    end() {
      channel.close()
      return recover<T>(channel.text, settled)
    },
  }
}

type Container = Record<string | number, unknown>

/** A value that the core's changes are applied to. */
class PartialValue {
  #root: unknown
  readonly #open: Container[] = []
  /** Where the last value was put, in the innermost open container. */
  #lastKey: string | number = 0

  update(reply: Reply): unknown {
    for (let changes = reply.number(); changes > 0; changes--) {
      if (reply.flag()) this.#open.at(-1)![this.#lastKey] += reply.text()
      else this.#put(reply)
    }
    return this.#root
  }

  #put(reply: Reply): void {
    const depth = reply.number()
    const key = reply.optionalText()
    const replaces = reply.flag()
    let value = readValue(reply, reply.text())
    while (this.#open.length > depth) this.#open.pop()
    const parent = this.#open[depth - 1]
    if (parent === undefined) {
      value = this.#root = refilled(this.#root, value as Container)
    } else {
      this.#lastKey = Array.isArray(parent)
        ? parent.length - (replaces ? 1 : 0)
        : (JSON.parse(key!) as string)
      set(parent, this.#lastKey, value)
    }
    if (typeof value === 'object' && value !== null) this.#open.push(value as Container)
  }
}

/** `old` with the content of `fresh`, unless only one of them is an array. */
function refilled(old: unknown, fresh: Container): Container {
  if (old === undefined || Array.isArray(old) !== Array.isArray(fresh)) return fresh
  const kept = old as Container
  if (Array.isArray(kept)) kept.length = 0
  for (const key of Object.keys(kept)) delete kept[key]
  for (const key of Object.keys(fresh)) set(kept, key, fresh[key])
  return kept
}

function set(container: Container, key: string | number, value: unknown): void {
  if (key !== '__proto__') container[key] = value
  else Object.defineProperty(container, key, { value, writable: true, enumerable: true, configurable: true })
}
