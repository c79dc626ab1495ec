// UTF-8 cannot hold half of a surrogate pair, and encoders turn one into U+FFFD without a word.

import { TrueupError } from './errors.js'

const LONE_SURROGATE = /\p{Surrogate}/gu
const HIDEABLE = /[\p{Surrogate}\ue000-\uf8ff]/gu
const MAY_MATTER = /[\ud800-\uf8ff]|\\u[efEF]/
const BACKSLASH_OR_SURROGATE_ESCAPE = /\\(?:\\|u([dD][89a-fA-F][\da-fA-F]{2}))/g
const PRIVATE_USE = /[\ue000-\uf8ff]/g
const PRIVATE_USE_ESCAPE = /(?<=\\u)[ef][\da-f]{3}/gi

/**
 * Swaps each lone surrogate for a private-use character that the text lacks. Lengths do not change.
 * One disguise serves all the pieces of a stream.
 */
export class Disguise {
  readonly #taken = new Set<string>()
  readonly #standIns = new Map<string, string>()
  readonly #originals = new Map<string, string>()
  #tried = 0

  hide(text: string): string {
    if (!MAY_MATTER.test(text)) return text
    for (const character of text.match(PRIVATE_USE) ?? []) this.#taken.add(character)
    for (const [digits] of text.matchAll(PRIVATE_USE_ESCAPE))
      this.#taken.add(String.fromCharCode(parseInt(digits, 16)))
    // A later piece may hold a character that already stands for a surrogate. It gets a stand-in too.
    return text.replace(HIDEABLE, (unit) =>
      unit < '\ue000' || this.#originals.has(unit) ? this.#standIn(unit) : unit,
    )
  }

  /** Puts the surrogates back into a text that came from what was hidden. */
  reveal(result: string): string {
    if (this.#originals.size === 0) return result
    return result.replace(PRIVATE_USE, (character) => this.#originals.get(character) ?? character)
  }

  #standIn(original: string): string {
    while (!this.#standIns.has(original)) {
      if (this.#tried === 0x1900) {
        const message = 'the text holds lone surrogates and nearly every private-use character'
        throw new TrueupError('MALFORMED_TEXT', message)
      }
      // From the middle of the area, since icon fonts and vendors, and so schemas, use its ends.
      const candidate = String.fromCharCode(0xe000 + ((0xc80 + this.#tried++) % 0x1900))
      if (this.#taken.has(candidate)) continue
      this.#standIns.set(original, candidate)
      this.#originals.set(candidate, original)
    }
    return this.#standIns.get(original)!
  }
}

/** The same JSON text with its escaped surrogates written out, so that a disguise can keep them. */
export function unescapeSurrogates(json: string): string {
  return json.replace(BACKSLASH_OR_SURROGATE_ESCAPE, (escape, digits?: string) =>
    digits ? String.fromCharCode(parseInt(digits, 16)) : escape,
  )
}

/** The same JSON text with its lone surrogates written as escapes. */
export function escapeSurrogates(json: string): string {
  return json.isWellFormed()
    ? json
    : json.replace(LONE_SURROGATE, (half) => JSON.stringify(half).slice(1, -1))
}
