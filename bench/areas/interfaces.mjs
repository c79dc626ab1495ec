// The same jobs through every way in, one call at a time, from the caller's values to the caller's values.

import assert from 'node:assert/strict'
import { WORDS, call, manyTools, records } from '../inputs.mjs'
import { browser } from '../interfaces/browser.mjs'
import { component, dsh, http, mcp, nativeCommand, nodeCommand, npm } from '../interfaces/hosts.mjs'
import { duration, lowerQuartile, printHeader, printRow } from '../measure.mjs'

const ROUNDS = 7
const BATCH_MS = 50

const large = records(1e6, WORDS.Chinese, { damaged: true })
const valid = records(1e6, WORDS.Chinese, { damaged: false })
const minify = (text) => ({ name: 'json_minify', args: { text }, value: JSON.stringify(JSON.parse(text)) })
const JOBS = [
  ['Recover 200 B', 'recover', call],
  ['Recover 1 MB', 'recover', large],
  ['Validate 1 MB', 'validate', { ...valid, value: true }],
  ['A call, 3 tools', 'calls', manyTools(3)],
  ['A call, 200 tools', 'calls', manyTools(200)],
  ['Minify 200 B', 'tool', minify(JSON.stringify(call.value, null, 1))],
  ['Minify 1 MB', 'tool', minify(valid.text)],
]
const HOSTS = {
  npm,
  Chromium: browser,
  'Component, through jco': component,
  'dsh tool': dsh,
  'MCP over stdio': mcp,
  HTTP: http,
  'Native command': nativeCommand,
  'Node command': nodeCommand,
}

async function repeat(host, feature, input, calls) {
  if (host.repeat) return host.repeat(feature, input, calls)
  let answer
  const start = performance.now()
  for (let call = 0; call < calls; call++) answer = await host[feature](input)
  return { answer, ms: (performance.now() - start) / calls }
}

async function cell(host, [, feature, { value, ...given }]) {
  if (!host.repeat && !host[feature]) return ''
  const input = { ...given, declared: JSON.stringify(given.schema ?? given.tools) }
  const samples = [BATCH_MS]
  for (let round = -3; round < ROUNDS; round++) {
    const { answer, ms } = await repeat(host, feature, input, Math.ceil(BATCH_MS / (samples.at(-1) || 0.1)))
    assert.deepEqual(answer, value)
    samples.push(ms)
  }
  return duration(lowerQuartile(samples.slice(-ROUNDS)))
}

printHeader('Through', ...JOBS.map(([name]) => name))
for (const [name, open] of Object.entries(HOSTS)) {
  const [host, cells] = [await open(), []]
  for (const job of JOBS) cells.push(await cell(host, job))
  printRow(name, ...cells)
  await host.close?.()
}
