// How time and memory grow on text that is made to be awkward. Each size runs in a capped process of its own.

import { execFileSync } from 'node:child_process'
import { AWKWARD } from '../awkward/inputs.mjs'
import { figure, printHeader, printRow, verdict } from '../measure.mjs'

/** 256 MiB of WebAssembly memory, and as much of JavaScript heap. */
const CAPS = ['--wasm-max-mem-pages=4096', '--max-old-space-size=256']
const script = new URL('../awkward/measure.mjs', import.meta.url).pathname
const measure = (name, bytes) =>
  JSON.parse(execFileSync(process.execPath, [...CAPS, script, name, bytes], { timeout: 60_000 }))

printHeader('Input', 'Outcome', '1 MB', 'Times the cost of 100 KB', 'Memory', 'Goal')
for (const [name, { outcome }] of Object.entries(AWKWARD)) {
  const [small, large] = [1e5, 1e6].map((bytes) => measure(name, bytes))
  const times = large.ms / small.ms
  const cells = [`${figure(large.ms)} ms`, `${figure(times)}x`, `${figure(large.bytes / 1e6)}x the input`]
  printRow(name, `\`${outcome}\``, ...cells, verdict('at most 15x', times <= 15))
}
