// One Chromium for a file's tests, and the sites that they serve.

import assert from 'node:assert/strict'
import { after } from 'node:test'
import { launch, serveFolder } from './chromium.mjs'

const browser = await launch()
const servers = []
after(async () => {
  await browser.close()
  for (const server of servers) server.close()
})

export async function serve(folder) {
  servers.push(await serveFolder(folder))
  return servers.at(-1)
}

/** Opens a page for one test, which fails if the page throws, logs an error or asks another origin. */
export async function visit(t, url, options) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options })
  const page = await context.newPage()
  const [faults, logs] = [[], []]
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => {
    if (message.type() === 'log') logs.push(message.text())
    if (message.type() === 'error' && !message.location().url.endsWith('favicon.ico'))
      faults.push(message.text())
  })
  context.on(
    'request',
    (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  )
  t.after(async () => {
    await context.close()
    assert.deepEqual(faults, [])
  })
  await page.goto(url)
  return Object.assign(page, { logs })
}
