// The shared cases, scored through the package by their own scorer.

import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import * as trueup from 'trueup'

const folder = resolve(process.env.TRUEUP_CHECKOUT, '../shared/cases')
const skip = !existsSync(folder) && !process.env.CI && `${folder} is absent`

for (const file of ['recovery.jsonl', 'tool-calls.jsonl']) {
  test(`${file}: at least 97% right, and none wrong`, { skip }, async (context) => {
    const { loadCases, score } = await import(pathToFileURL(`${folder}/score.mjs`))
    const cases = loadCases(`${folder}/${file}`)
    const tally = score(trueup, cases)
    context.diagnostic(JSON.stringify(tally))
    assert.equal(tally.wrong, 0)
    assert.ok(tally.right >= 0.97 * cases.length)
  })
}
