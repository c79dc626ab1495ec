// Applying a diff beside jsdiff, and how a fuzzy replacement grows.

import assert from 'node:assert/strict'
import { applyPatch, createPatch } from 'diff'
import { callTool } from '../../dist/tools.js'
import { compare, figure, printHeader, printRow, printTimesHeader, time, verdict } from '../measure.mjs'

const flat = (text) => Buffer.from(text).toString()
const lines = (bytes) =>
  Array.from({ length: bytes / 50 }, (_, at) => `    const value${at} = compute(${at * 7919}, options);\n`)

/** callTool has done all its work when it returns, so the timing need not wait for its promise. */
const running = (calls, expected) => () => (calls.forEach((call) => callTool(...call)), expected)

async function diffs() {
  const old = lines(1e6)
  const source = flat(old.join(''))
  const expected = flat(
    old.map((line, at) => (at % 200 === 100 ? line.replace('const', 'let') : line)).join(''),
  )
  const patch = flat(createPatch('file', source, expected))
  const peers = { jsdiff: () => applyPatch(source, patch) }
  const direct = ['apply_diff', { source, patch }]
  const planning = ['plan_diff', { source, patch }]
  const applying = ['apply_edit', { source, plan: (await callTool(...planning)).result.plans[0] }]
  assert.equal((await callTool(...direct)).result.text, expected)
  assert.equal((await callTool(...applying)).result.text, expected)
  printTimesHeader()
  compare('100 hunks in 1 MB, apply_diff', { expected, trueup: running([direct], expected), peers, goal: 2 })
  compare('The same, plan_diff and apply_edit', {
    expected,
    trueup: running([planning, applying], expected),
    peers,
  })
}

async function fuzzy(bytes) {
  const source = flat(`${lines(bytes).join('')}return finish(everything);\n`)
  const call = [
    'plan_replacement',
    { source, needle: 'retrun finish(everything);', replacement: '', max_edits: 3 },
  ]
  assert.equal((await callTool(...call)).result.plans[0].edits[0].start, source.indexOf('return'))
  return time(running([call], true), true)
}

await diffs()
const [small, large] = [await fuzzy(1e5), await fuzzy(1e6)]
console.log()
printHeader('Input', '100 KB', '1 MB', 'Growth', 'Goal')
const growth = large / small
printRow(
  'Fuzzy replacement',
  `${figure(small)} ms`,
  `${figure(large)} ms`,
  `${figure(growth)}x`,
  verdict('15x at most', growth <= 15),
)
