// Timing beside the peers. Every answer is checked, so a wrong one cannot win.

import assert from 'node:assert/strict'
import { isDeepStrictEqual } from 'node:util'

const ROUNDS = 21
const BATCH_MS = 8
const WARM_UP_MS = 300
/** A contender that takes longer than this for one call is timed only that once. */
const SLOW_MS = 1500

function timeBatch(run, calls, now = () => performance.now()) {
  const start = now()
  for (let call = 0; call < calls; call++) run()
  return (now() - start) / calls
}

/** The contender after a warm-up, with the size of its batches, or nothing if its answer is wrong. */
function qualify(name, run, expected) {
  const start = performance.now()
  try {
    if (!isDeepStrictEqual(run(), expected)) return undefined
  } catch {
    return undefined
  }
  let each = performance.now() - start
  if (each > SLOW_MS) return { name, run, calls: 0, samples: [each] }
  const batch = () => Math.ceil(BATCH_MS / each)
  while (performance.now() - start < WARM_UP_MS) each = timeBatch(run, batch())
  return { name, run, calls: batch(), samples: [] }
}

export function lowerQuartile(samples) {
  return samples.toSorted((a, b) => a - b)[samples.length >> 2]
}

/** Times trueup and each peer that gives `expected` in interleaved batches, and prints a row. */
export function compare(input, { expected, trueup, peers, goal }) {
  assert.deepEqual(trueup(), expected, `trueup's answer to "${input}"`)
  const contenders = Object.entries({ trueup, ...peers }).flatMap(
    ([name, run]) => qualify(name, run, expected) ?? [],
  )
  for (let round = 0; round < ROUNDS; round++) {
    for (const { run, calls, samples } of contenders) if (calls > 0) samples.push(timeBatch(run, calls))
  }
  const [ours, ...others] = contenders.map(({ name, samples }) => ({ name, ms: lowerQuartile(samples) }))
  printTimes(input, ours.ms, others.toSorted((a, b) => a.ms - b.ms)[0], goal)
}

/** Milliseconds of processor time. Where nobody takes turns, the clock would count other programs too. */
export function processorMs() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** The processor time that `run` takes to give `expected`. */
export function time(run, expected) {
  assert.deepEqual(run(), expected)
  const { calls, samples } = qualify('trueup', run, expected)
  while (calls > 0 && samples.length < ROUNDS) samples.push(timeBatch(run, calls, processorMs))
  return lowerQuartile(samples)
}

export function printRow(...cells) {
  console.log(`| ${cells.join(' | ')} |`)
}

export function printHeader(...cells) {
  printRow(...cells)
  printRow(...cells.map(() => '---'))
}

export function printTimesHeader() {
  printHeader('Input', 'trueup', 'Fastest peer that is right', 'Its time', 'Speed-up', 'Goal')
}

/** `goal` is the least speed-up wanted, if there is one. */
export function printTimes(input, ms, peer, goal) {
  if (!peer) return printRow(input, duration(ms), 'none', '', '', '')
  const ratio = peer.ms / ms
  printRow(
    input,
    duration(ms),
    peer.name,
    duration(peer.ms),
    `${figure(ratio)}x`,
    goal === undefined ? '' : verdict(`${goal}x`, ratio >= goal),
  )
}

export function verdict(goal, isMet) {
  return `${goal}: ${isMet ? 'met' : 'MISSED'}`
}

export function figure(number) {
  return Number(number.toPrecision(3))
}

export function duration(ms) {
  return ms < 1 ? `${figure(ms * 1000)} µs` : `${figure(ms)} ms`
}
