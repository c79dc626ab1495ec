// `POST /v1/repair` on loopback, beside the same Hono route over jsonrepair and Ajv.

import assert from 'node:assert/strict'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { WORDS, records } from '../inputs.mjs'
import { figure, lowerQuartile, printHeader, printRow, verdict } from '../measure.mjs'
import { openLoad, requestFor } from '../service/load.mjs'

const ROUNDS = 101
const BATCH = 160
const WARM_UP_ROUNDS = 40
const PEERS = { usual: 'reads with c.req.json()', direct: "reads Node's stream, as trueup does" }

async function start(name) {
  const child = fork(new URL('../service/server.mjs', import.meta.url), [name], { execArgv: ['--expose-gc'] })
  const [url] = await once(child, 'message')
  return { name, child, url }
}

/** A load on a server, once its answer has been found right. */
async function loader({ url }, { text, schema, value }) {
  const body = JSON.stringify({ input: text, schema })
  const expected = await (await fetch(`${url}/v1/repair`, { method: 'POST', body })).text()
  assert.deepEqual(JSON.parse(expected).repaired, value)
  const { run, close } = await openLoad(url, expected)
  const request = requestFor(body)
  return { run: (count, requestAt = () => request) => run(count, requestAt), close }
}

/** Records whose whole request, with its escapes and its schema, is 4 KB. */
const input = records(2900, WORDS.ASCII, { damaged: true })
const servers = await Promise.all(['trueup', ...Object.keys(PEERS)].map(start))
const contenders = []
for (const server of servers)
  contenders.push({ name: server.name, ...(await loader(server, input)), samples: [] })
for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
  for (const { run, samples } of contenders) {
    const began = performance.now()
    await run(BATCH)
    if (round >= 0) samples.push(performance.now() - began)
  }
}

const rate = ({ samples }) => (BATCH * 1000) / lowerQuartile(samples)
const [ours, ...peers] = contenders
printHeader('The route over jsonrepair + Ajv', 'Its requests a second', "trueup's", 'Speed-up', 'Goal')
for (const peer of peers) {
  const ratio = rate(ours) / rate(peer)
  printRow(
    PEERS[peer.name],
    figure(rate(peer)),
    figure(rate(ours)),
    `${figure(ratio)}x`,
    verdict('2x', ratio >= 2),
  )
}

console.log()
printHeader('Further requests, one in ten with a new schema', 'Resident memory', 'JavaScript heap')
const STEP = 20_000
const resident = []
for (let done = 0; done < 100_000; done += STEP) {
  const schemaOf = (n) => (n % 10 === 0 ? { ...input.schema, title: `schema ${done + n}` } : input.schema)
  await ours.run(STEP, (n) => requestFor(JSON.stringify({ input: input.text, schema: schemaOf(n) })))
  servers[0].child.send('memory')
  const [{ rss, heapUsed }] = await once(servers[0].child, 'message')
  resident.push(rss)
  printRow((done + STEP).toLocaleString('en'), `${figure(rss / 1e6)} MB`, `${figure(heapUsed / 1e6)} MB`)
}
const growth = resident.at(-1) / resident[0] - 1
printRow('Growth', `${(growth * 100).toFixed(1)}%`, verdict('under 10%', growth < 0.1))
for (const { close } of contenders) close()
for (const { child } of servers) child.disconnect()
