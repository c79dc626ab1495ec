// A caller's JSON-like object as text, with a quick way to tell later whether it has been changed.

import { TrueupError } from './errors.js'

/** The core's own limit, checked here too so that a circular object ends. */
const MAX_DEPTH = 256
const ARRAY = Symbol('array')
const OBJECT = Symbol('object')
const IMMUTABLE = Symbol('immutable')
const END = Symbol('end')

/** What to write in place of an immutable part, such as a Standard Schema. Undefined for any other. */
type StandIn = (part: unknown) => unknown

export class Snapshot {
  readonly json: string
  /** Every key and scalar in the order of a walk, with marks where containers start and end. */
  readonly #trail: unknown[] = []

  readonly #standIn: StandIn | undefined

  constructor(value: unknown, standIn?: StandIn) {
    this.#standIn = standIn
    this.json = this.#write(value, 0) ?? 'null'
  }

  /** Several times quicker than writing the value again, since it makes no strings. */
  matches(value: unknown): boolean {
    return follow(value, this.#trail, 0) === this.#trail.length
  }

  /** As `JSON.stringify`, but a bigint keeps its digits. */
  #write(value: unknown, depth: number): string | undefined {
    const standIn = this.#standIn?.(value)
    if (standIn !== undefined) {
      this.#trail.push(IMMUTABLE, value)
      return new Snapshot(standIn).json
    }
    if (typeof value !== 'object' || value === null || 'toJSON' in value) {
      this.#trail.push(value)
      return typeof value === 'bigint' ? String(value) : JSON.stringify(value)
    }
    if (depth === MAX_DEPTH) {
      throw new TrueupError(
        'NESTING_TOO_DEEP',
        `the value holds itself, or nests deeper than the limit of ${MAX_DEPTH}`,
      )
    }
    const parts: string[] = []
    const isArray = Array.isArray(value)
    this.#trail.push(isArray ? ARRAY : OBJECT)
    if (isArray) {
      for (const item of value) parts.push(this.#write(item, depth + 1) ?? 'null')
    } else {
      for (const key in value) {
        this.#trail.push(key)
        const member = this.#write((value as Record<string, unknown>)[key], depth + 1)
        if (member !== undefined) parts.push(`${JSON.stringify(key)}:${member}`)
      }
    }
    this.#trail.push(END)
    return isArray ? `[${parts.join()}]` : `{${parts.join()}}`
  }
}

/** `make`, remembered for each object for as long as the object matches the snapshot that it was made from. */
export function cachedByContent<T>(
  make: (source: object) => { made: T; snapshot?: Snapshot },
): (source: object) => T {
  const cache = new WeakMap<object, ReturnType<typeof make>>()
  return (source) => {
    let known = cache.get(source)
    if (known === undefined || known.snapshot?.matches(source) === false)
      cache.set(source, (known = make(source)))
    return known.made
  }
}

function same(immutable: unknown, trail: unknown[], at: number): number {
  return trail[at] === IMMUTABLE && trail[at + 1] === immutable ? at + 2 : -1
}

/** Where the trail goes on after `value`, or -1 where they differ. */
function follow(value: unknown, trail: unknown[], at: number): number {
  if (typeof value !== 'object' || value === null)
    return trail[at] === value ? at + 1 : same(value, trail, at)
  const isArray = Array.isArray(value)
  if (trail[at++] !== (isArray ? ARRAY : OBJECT)) return same(value, trail, at - 1)
  if (isArray) {
    for (let index = 0; index < value.length && at >= 0; index++) at = follow(value[index], trail, at)
  } else {
    for (const key in value) {
      if (trail[at] !== key) return -1
      at = follow((value as Record<string, unknown>)[key], trail, at + 1)
      if (at < 0) return -1
    }
  }
  return at >= 0 && trail[at] === END ? at + 1 : -1
}
