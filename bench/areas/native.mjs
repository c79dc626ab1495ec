// The crate beside jsonrepair-rs. bench/native does the timing, on the same inputs as the other areas.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { SIZES, WORDS, records } from '../inputs.mjs'
import { lowerQuartile, printTimes, printTimesHeader } from '../measure.mjs'

const rows = Object.entries(WORDS).flatMap(([script, words]) =>
  Object.entries(SIZES).map(([size, bytes]) => ({
    name: `Damaged records, ${script}, ${size}`,
    ...records(bytes, words, { damaged: true }),
  })),
)
const output = execFileSync('cargo', ['run', '--quiet', '--locked', '--release'], {
  cwd: new URL('../native', import.meta.url),
  input: JSON.stringify(rows),
  maxBuffer: Infinity,
})

printTimesHeader()
for (const [at, contenders] of JSON.parse(output).entries()) {
  for (const { json } of contenders) assert.deepEqual(JSON.parse(json), rows[at].value)
  const [ours, theirs] = contenders.map(({ samples }) => lowerQuartile(samples))
  printTimes(rows[at].name, ours, { name: 'jsonrepair-rs, which does not validate', ms: theirs }, 2)
}
