// Starts the service on loopback, under Node or under workerd, and holds every answer to its OpenAPI file.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdtempSync, symlinkSync } from 'node:fs'
import { request } from 'node:http'
import { join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import Ajv from 'ajv/dist/2020.js'
import { parse } from 'yaml'
import { BIN } from './clients.mjs'
import { runBundle } from './workerd.mjs'

export async function startNode(env, ...args) {
  const child = spawn(process.execPath, [BIN, 'serve', '--port', '0', ...args], { env })
  let log = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk))
  const exited = once(child, 'close')
  await Promise.race([once(child.stdout, 'data'), exited.then(() => assert.fail(log))])
  const stop = async () => {
    child.kill()
    return (await exited)[0]
  }
  return { url: log.match(/http:[\d/.:]+/)[0], log: () => log, stop }
}

let deployment

/** What `wrangler deploy` would upload for the repository's config and the installed package. */
async function deploy() {
  const checkout = process.env.TRUEUP_CHECKOUT
  const folder = mkdtempSync(resolve('worker-'))
  const config = join(folder, 'wrangler.jsonc')
  copyFileSync(join(checkout, 'wrangler.jsonc'), config)
  symlinkSync(resolve('node_modules/trueup/dist'), join(folder, 'dist'), 'junction')
  const env = { ...process.env, XDG_CONFIG_HOME: folder }
  const wrangler = join(checkout, 'node_modules/.bin/wrangler')
  execFileSync(wrangler, ['deploy', '--dry-run', '--outdir', 'out'], { cwd: folder, env })
  const { unstable_getMiniflareWorkerOptions: optionsOf } = await import('wrangler')
  return { bundle: join(folder, 'out'), options: optionsOf(config).workerOptions }
}

async function startWorkerd(env) {
  let log = ''
  const { bundle, options } = await (deployment ??= deploy())
  const miniflare = runBundle(bundle, {
    ...options,
    bindings: env,
    handleStructuredLogs: ({ message }) => (log += message),
  })
  return { url: (await miniflare.ready).origin, log: () => log, stop: () => miniflare.dispose() }
}

/** Unlike fetch, this can send any Host header. A body without `content-length` goes in chunks. */
export async function send(url, { method, headers = {}, body }) {
  const outgoing = request(url, { method, headers, agent: false })
  // A server that has answered need not read on.
  outgoing.on('error', () => {}).end(body)
  const [response] = await once(outgoing, 'response')
  return { status: response.statusCode, headers: response.headers, text: await text(response) }
}

async function checked(server) {
  const openApi = parse((await send(`${server.url}/openapi.yaml`, {})).text)
  const ajv = new Ajv({ strict: false })
  const checkers = new Map()

  function check(method, path, { status, headers, json }) {
    const operation = openApi.paths[path]?.[method.toLowerCase()]
    if (!operation) return
    assert.ok(operation.responses[status], `the OpenAPI file has no ${status} for ${path}`)
    const { content } = operation.responses[status]
    if (!content) return
    const { schema } = content[headers['content-type'].split(';')[0]]
    if (!checkers.has(schema))
      checkers.set(schema, ajv.compile({ ...schema, components: openApi.components }))
    const accepts = checkers.get(schema)
    assert.ok(accepts(json ?? ''), `${path}: ${ajv.errorsText(accepts.errors)}`)
  }

  async function exchange(method, path, body, headers) {
    const answer = await send(server.url + path, { method, headers, body })
    if (answer.headers['content-type']?.startsWith('application/json')) answer.json = JSON.parse(answer.text)
    check(method, path, answer)
    return answer
  }

  const written = (body) => (typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body))
  return {
    ...server,
    openApi,
    exchange,
    get: (path, headers) => exchange('GET', path, undefined, headers),
    post: (path, body, headers) =>
      exchange('POST', path, written(body), { 'content-type': 'application/json', ...headers }),
  }
}

export const RUNTIMES = {
  Node: async (env) => checked(await startNode(env)),
  workerd: async (env) => checked(await startWorkerd(env)),
}
