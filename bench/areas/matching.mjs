// One misspelled query over many names or paths, beside Fuse.js with its index built beforehand.

import assert from 'node:assert/strict'
import Fuse from 'fuse.js'
import { callTool } from '../../dist/tools.js'
import { WORDS } from '../inputs.mjs'
import { lowerQuartile, printTimes, printTimesHeader } from '../measure.mjs'

const GOAL = 5
const ROUNDS = 5

/** As many different lists of words as it takes, in a scattered order. */
function phrases(count, length) {
  const words = WORDS.ASCII
  const word = (number, place) => words[Math.floor(number / words.length ** place) % words.length]
  return Array.from({ length: count }, (_, index) =>
    Array.from({ length }, (__, place) => word(index * 7919, place)),
  )
}

/** Swaps two letters near the end. */
const misspell = (text) => text.slice(0, -6) + text.at(-5) + text.at(-6) + text.slice(-4)

async function row(label, list, best) {
  const expected = list[list.length >> 1]
  const query = misspell(expected)
  const fuse = new Fuse(list)
  const contenders = [() => best(query, list), () => fuse.search(query, { limit: 10 })[0].item]
  const samples = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, run] of contenders.entries()) {
      const start = performance.now()
      assert.equal(await run(), expected)
      samples[index].push(performance.now() - start)
    }
  }
  printTimes(label, lowerQuartile(samples[0]), { name: 'Fuse.js', ms: lowerQuartile(samples[1]) }, GOAL)
}

printTimesHeader()
await row(
  'Ranking 10,000 names',
  phrases(1e4, 4).map((words) => words.join('_')),
  async (query, candidates) =>
    (await callTool('match_strings', { query, candidates })).result.matches[0].text,
)
await row(
  'One of 100,000 paths',
  phrases(1e5, 5).map((words) => `${words.slice(0, 3).join('/')}/${words.slice(3).join('_')}.ts`),
  async (query, paths) => {
    const { value, alternatives } = (await callTool('match_paths', { query, paths })).result
    return (value ?? alternatives[0]).path
  },
)
