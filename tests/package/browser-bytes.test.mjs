// The browser build against the native command, on the cases.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { test } from 'node:test'
import { serve, visit } from './browser.mjs'
import { checkout } from './project.mjs'

const command = resolve(checkout, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/trueup')
const site = await serve('node_modules/trueup/dist')

function native({ input, schema, tools }) {
  writeFileSync('case.json', tools ?? schema ?? '')
  const words = tools
    ? ['recover-tool-calls', '--tools', 'case.json']
    : ['decode', ...(schema ? ['--schema', 'case.json'] : [])]
  const { stdout, error } = spawnSync(command, [...words, '--json'], { input, encoding: 'utf8' })
  assert.ifError(error)
  const bytes = Buffer.from(input)
  return comparable(stdout, (offset) => bytes.toString('utf8', 0, offset).length)
}

/** A result with its places in string units. `json` has the exact bytes of the value, and a column follows from its offset. */
function comparable(result, inUnits = (offset) => offset) {
  return JSON.parse(result, (key, value) => {
    if (['value', 'arguments', 'column'].includes(key)) return undefined
    return ['start', 'end', 'offset'].includes(key) && Number.isInteger(value) && value >= 0
      ? inUnits(value)
      : value
  })
}

for (const file of ['recovery', 'recovery-more', 'tool-calls', 'tool-calls-more']) {
  test(`Chromium and native code agree on ${file}.jsonl`, async (t) => {
    const cases = readFileSync(`${checkout}/tests/cases/${file}.jsonl`, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(({ id, input, schema, tools }) => ({
        id,
        input,
        schema: JSON.stringify(schema),
        tools: JSON.stringify(tools),
      }))
    const page = await visit(t, site.url)
    const results = await page.evaluate(async (all) => {
      const { recover, recoverToolCalls } = await import('./browser/index.js')
      return all.map(({ input, schema, tools }) =>
        JSON.stringify(tools ? recoverToolCalls(input, { tools }) : recover(input, { schema }), (_, value) =>
          typeof value === 'bigint' ? null : value,
        ),
      )
    }, cases)
    for (const [index, each] of cases.entries())
      assert.deepEqual(comparable(results[index]), native(each), each.id)
    t.diagnostic(`${cases.length} cases`)
  })
}
