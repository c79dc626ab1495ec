// `node bench/run.mjs [AREA...]` runs the files of areas/, or those named.

import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'

const known = readdirSync(new URL('areas', import.meta.url)).map((file) => file.replace('.mjs', ''))
const areas = process.argv.length > 2 ? process.argv.slice(2) : known
const unknown = areas.find((area) => !known.includes(area))
if (unknown) {
  console.error(`there is no area ${unknown}; the areas are ${known.join(', ')}`)
  process.exit(1)
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`)
for (const area of areas) {
  console.log(`\n## ${area}\n`)
  await import(`./areas/${area}.mjs`)
}
