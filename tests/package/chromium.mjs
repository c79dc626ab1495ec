// Chromium, cut off from everything but loopback, and a static server for it.

import assert from 'node:assert/strict'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { delimiter, extname, join } from 'node:path'
import { chromium } from 'playwright-core'

// WebAssembly's own type is left out, as it is on many a static server.
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' }

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync)
assert.ok(executablePath, 'Put chromium on the PATH, or set CHROMIUM to the path of Chromium or Chrome.')

export const launch = () =>
  chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })

/** Serves a folder. `requests` lists the paths that were asked for. */
export async function serveFolder(folder) {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push(request.url)
    const path = new URL(request.url, 'http://127.0.0.1').pathname.replace(/\/$/, '/index.html')
    const body = await readFile(join(folder, path)).catch(() => undefined)
    response.writeHead(body ? 200 : 404, {
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
    })
    response.end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close: () => server.close() }
}
