// The module's size, its peak memory and its cold start. Each measurement has a process of its own.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { call } from '../inputs.mjs'
import {
  figure,
  lowerQuartile,
  printHeader,
  printRow,
  printTimes,
  printTimesHeader,
  verdict,
} from '../measure.mjs'

function inFreshProcess(source) {
  const cwd = new URL('..', import.meta.url)
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '--eval', source], { cwd }))
}

/** The WebAssembly memory that one call adds, as a multiple of its input. It never shrinks. */
const peakMemory = (input) =>
  inFreshProcess(`
    import assert from 'node:assert/strict'
    import { WORDS, code, records } from './inputs.mjs'
    import { wasmBytes } from './memory.mjs'
    import { recover } from '../dist/index.js'
    const { text, schema, value } = ${input}
    recover('1')
    const before = wasmBytes()
    assert.deepEqual(recover(text, { schema }).value, value)
    console.log((wasmBytes() - before) / Buffer.byteLength(text))`)

function coldStart(source) {
  const { ms, value } = inFreshProcess(`
    const { text, schema } = ${JSON.stringify(call)}
    const start = performance.now()
    ${source}
    const ms = performance.now() - start
    console.log(JSON.stringify({ ms, value }))`)
  assert.deepEqual(value, call.value)
  return ms
}

printHeader('Measure', 'trueup', 'Goal')
const kilobytes = gzipSync(readFileSync(new URL('../../dist/trueup.wasm', import.meta.url))).length / 1000
printRow('Recovery module, gzipped', `${figure(kilobytes)} KB`, verdict('450 KB', kilobytes <= 450))
for (const [name, input] of Object.entries({
  'damaged records, ASCII': 'records(1e7, WORDS.ASCII, { damaged: true })',
  'damaged records, Chinese': 'records(1e7, WORDS.Chinese, { damaged: true })',
  'code with raw quotes': "code(1e7, 'quotes')",
  'one-digit numbers and a stray comma': "{ text: `[${'1,'.repeat(5e6)}]`, value: Array(5e6).fill(1) }",
})) {
  const times = peakMemory(input)
  printRow(`Peak memory, 10 MB of ${name}`, `${figure(times)}x the input`, verdict('10x', times <= 10))
}

const starts = Array.from({ length: 11 }, () => [
  coldStart(`
    const { recover } = await import('../dist/index.js')
    const { value } = recover(text, { schema })`),
  coldStart(`
    const [{ jsonrepair }, { default: Ajv }] = await Promise.all([import('jsonrepair'), import('ajv')])
    const value = JSON.parse(jsonrepair(text))
    if (!new Ajv().validate(schema, value)) process.exit(1)`),
])
const [ours, theirs] = [0, 1].map((at) => lowerQuartile(starts.map((pair) => pair[at])))
console.log()
printTimesHeader()
printTimes('Import and first call', ours, { name: 'jsonrepair + Ajv', ms: theirs }, 3)
