// One contender as a process of its own. It reports its URL, and then its memory whenever it is asked.

import { once } from 'node:events'
import { serve as serveApp } from '@hono/node-server'
import { Hono } from 'hono'
import { jsonrepair } from 'jsonrepair'
import { serve } from '../../dist/service.js'
import { checker } from '../peers.mjs'

/** Node's own stream, read as trueup's service reads it. */
function readDirectly({ env: { incoming } }) {
  return new Promise((resolve) => {
    const chunks = []
    incoming.on('data', (chunk) => chunks.push(chunk))
    incoming.on('end', () => resolve(JSON.parse(Buffer.concat(chunks).toString())))
  })
}

async function servePeer(read) {
  const checkers = new Map()
  const app = new Hono().post('/v1/repair', async (c) => {
    const { input, schema } = await read(c)
    const key = JSON.stringify(schema)
    if (!checkers.has(key)) checkers.set(key, checker(schema))
    const repaired = checkers.get(key)(JSON.parse(jsonrepair(input)))
    return c.json({ valid: repaired !== undefined, method: 'deterministic-repair', repaired })
  })
  const server = serveApp({ fetch: app.fetch, port: 0, hostname: '127.0.0.1' })
  await once(server, 'listening')
  return { url: `http://127.0.0.1:${server.address().port}` }
}

const CONTENDERS = {
  trueup: () => serve({ port: 0, env: { FREE_DAILY_LIMIT: '999999999' } }),
  usual: () => servePeer((c) => c.req.json()),
  direct: () => servePeer(readDirectly),
}

process.send((await CONTENDERS[process.argv[2]]()).url)
process.on('message', () => {
  globalThis.gc()
  process.send(process.memoryUsage())
})
process.on('disconnect', () => process.exit())
