// UTF-8 cannot hold half of a surrogate pair, and encoders turn one into U+FFFD without a word.

import { TrueupError } from './errors.js'

const LONE_SURROGATE = /\p{Surrogate}/gu
const PRIVATE_USE = /[\ue000-\uf8ff]/g
const PRIVATE_USE_ESCAPE = /(?<=\\u)[ef][\da-f]{3}/gi

export interface Disguised {
  text: string
  /** Puts the surrogates back into a text that came from `text`. */
  reveal(result: string): string
}

/** Swaps each lone surrogate for a private-use character that the text lacks. Lengths do not change. */
export function disguiseSurrogates(text: string): Disguised {
  const taken = new Set(text.match(PRIVATE_USE))
  for (const [digits] of text.matchAll(PRIVATE_USE_ESCAPE))
    taken.add(String.fromCharCode(parseInt(digits, 16)))
  const standIns = new Map<string, string>()
  const surrogates = new Map<string, string>()
  // From the middle of the area, since icon fonts and vendors, and so schemas, use its ends.
  let next = 0
  const nextFree = (): string => {
    while (next < 0x1900) {
      const candidate = String.fromCharCode(0xe000 + ((0xc80 + next++) % 0x1900))
      if (!taken.has(candidate)) return candidate
    }
    throw new TrueupError(
      'MALFORMED_TEXT',
      'the text holds lone surrogates and nearly every private-use character',
    )
  }
  for (const surrogate of new Set(text.match(LONE_SURROGATE))) {
    const standIn = nextFree()
    standIns.set(surrogate, standIn)
    surrogates.set(standIn, surrogate)
  }
  return {
    text: text.replace(LONE_SURROGATE, (surrogate) => standIns.get(surrogate)!),
    reveal: (result) => result.replace(PRIVATE_USE, (character) => surrogates.get(character) ?? character),
  }
}

/** The same JSON text with its lone surrogates written as escapes. */
export function escapeSurrogates(json: string): string {
  return json.isWellFormed()
    ? json
    : json.replace(LONE_SURROGATE, (half) => JSON.stringify(half).slice(1, -1))
}
