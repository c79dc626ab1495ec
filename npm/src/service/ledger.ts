// Counting that stays exact under concurrency: each address's calls, and each payment's one use.

import { Refusal } from './refusal.js'

export interface Ledger {
  /** Counts one use of `key`, unless it has had `limit`. A new count lapses at the time `until`. */
  take(key: string, limit: number, until: number): boolean | Promise<boolean>
  /** Forgets the uses of `key`. */
  clear(key: string): void | Promise<void>
}

export interface Count {
  uses: number
  until: number
}

/** The count after one more use, or nothing if that would pass the limit. */
export function counted(before: Count | undefined, limit: number, until: number): Count | undefined {
  const count = before && before.until > Date.now() ? before : { uses: 0, until }
  return count.uses < limit ? { uses: count.uses + 1, until: count.until } : undefined
}

/** For one process. When it is full it refuses new keys, since forgetting an old one would reset its count. */
export class MemoryLedger implements Ledger {
  readonly #counts = new Map<string, Count>()
  readonly #capacity: number
  /** No count lapses before this. */
  #nextLapse = Infinity

  constructor(capacity = 250_000) {
    this.#capacity = capacity
  }

  take(key: string, limit: number, until: number): boolean {
    if (Date.now() >= this.#nextLapse) this.#sweep()
    const before = this.#counts.get(key)
    if (!before && this.#counts.size >= this.#capacity)
      throw new Refusal(503, 'TOO_MANY_CLIENTS', 'the service can keep count of no more clients today')
    const count = counted(before, limit, until)
    if (!count) return false
    this.#counts.set(key, count)
    this.#nextLapse = Math.min(this.#nextLapse, count.until)
    return true
  }

  clear(key: string): void {
    this.#counts.delete(key)
  }

  #sweep(): void {
    const now = Date.now()
    this.#nextLapse = Infinity
    for (const [key, { until }] of this.#counts) {
      if (until <= now) this.#counts.delete(key)
      else this.#nextLapse = Math.min(this.#nextLapse, until)
    }
  }
}

export const DAY_MS = 86_400_000

/** The next midnight in UTC. */
export function endOfDay(): number {
  return (Math.floor(Date.now() / DAY_MS) + 1) * DAY_MS
}
