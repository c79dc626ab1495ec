// `node measure.mjs NAME BYTES` prints the processor time and the WebAssembly memory that one input takes.

import { wasmBytes } from '../memory.mjs'
import { recover } from '../../dist/index.js'
import { flat } from '../inputs.mjs'
import { time } from '../measure.mjs'
import { AWKWARD } from './inputs.mjs'

const [name, size] = process.argv.slice(2)
const { run, parts, outcome } = AWKWARD[name]
const [before, repeated, after] = parts
const text = flat(before + repeated.repeat(size / Buffer.byteLength(repeated)) + after)

function attempt() {
  try {
    return run(text)
  } catch (error) {
    return error.code
  }
}

recover('1')
const atStart = wasmBytes()
attempt()
const bytes = wasmBytes() - atStart
console.log(JSON.stringify({ ms: time(attempt, outcome), bytes }))
