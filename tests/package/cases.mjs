// The case files of the checkout, and seeded ways to cut a text into pieces.

import { readFileSync } from 'node:fs'

export function loadCases(name) {
  const lines = readFileSync(`${process.env.TRUEUP_CHECKOUT}/tests/cases/${name}.jsonl`, 'utf8')
  return lines
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
}

let state = 1
export const below = (bound) => (state = (state * 48_271) % 2_147_483_647) % bound

/** The text whole, unit by unit, and in two runs of random pieces, some of them empty. */
export function chunkings(text) {
  const random = (longest) => {
    const chunks = []
    for (let at = 0; at < text.length;) chunks.push(text.slice(at, (at += below(longest + 1))))
    return chunks
  }
  return [[text], text.split(''), random(4), random(40)]
}
