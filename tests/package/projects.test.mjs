// The tarball in each kind of project that people have.

import assert from 'node:assert/strict'
import { readFileSync, readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { serve, visit } from './browser.mjs'
import { checkout, newProject, run, tarball, tool } from './project.mjs'
import { runBundle } from './servers/workerd.mjs'

const fromCheckout = createRequire(`${checkout}/`)

const IMPORTS = "import { recover } from 'trueup'\nimport { callTool } from 'trueup/tools'\n"
const ANSWER = `
async function answer() {
  const recovery = recover("{city: '中 😀', days: '3',}", { schema: { properties: { days: { type: 'integer' } } } })
  const { result } = await callTool('json_minify', { text: '[ "é" ]' })
  return (recovery.status === 'resolved' ? recovery.json : '') + result
}
`
const EXPECTED = '{"city":"中 😀","days":3}["é"]'
const SHOW = `${IMPORTS}${ANSWER}document.body.append(Object.assign(document.createElement('output'), { value: await answer() }))`
const HEAD = '<!doctype html><meta charset="utf-8"><title>Test</title>'

const shown = async (t, url) => (await visit(t, url)).locator('output').textContent()

test('the tarball has its licences and changelog, and nothing that runs on install', () => {
  const files = readdirSync('node_modules/trueup')
  for (const file of ['README.md', 'CHANGELOG.md', 'LICENSE-APACHE', 'LICENSE-MIT'])
    assert.ok(files.includes(file), file)
  const { scripts, version } = JSON.parse(readFileSync('node_modules/trueup/package.json'))
  for (const script of ['preinstall', 'install', 'postinstall', 'prepare'])
    assert.equal(scripts[script], undefined)
  assert.ok(readFileSync(`${checkout}/Cargo.toml`, 'utf8').includes(`\nversion = "${version}"`))
  assert.ok(readFileSync('node_modules/trueup/CHANGELOG.md', 'utf8').includes(`\n## ${version}`))
})

test('publint has nothing to say', () => {
  assert.match(run('.', tool('publint'), '--strict', tarball), /All good/)
})

test('the types are right under every kind of resolution', () => {
  run(checkout, tool('attw'), tarball)
})

test('Node, by import and by require', (t) => {
  const project = newProject(t, {
    'main.mjs': `${IMPORTS}${ANSWER}console.log(await answer())`,
    'main.cjs': `
      const { TrueupError, recover } = require('trueup')
      const { callTool } = require('trueup/tools')
      ${ANSWER}
      callTool('none', {}).catch(async (error) => error instanceof TrueupError && console.log(await answer()))`,
  })
  assert.equal(run(project, process.execPath, 'main.mjs'), `${EXPECTED}\n`)
  // As under Jest and older Nodes, which cannot require an ES module.
  const flags = ['--no-experimental-require-module'].filter((flag) =>
    process.allowedNodeEnvironmentFlags.has(flag),
  )
  assert.equal(run(project, process.execPath, ...flags, 'main.cjs'), `${EXPECTED}\n`)
})

test('the other entries load by require', async () => {
  const require = createRequire(import.meta.url)
  assert.equal(require('trueup/dsh').name, 'trueup')
  const answer = await require('trueup/service')
    .createService({})
    .request('/v1/repair', { method: 'POST', body: '{"input": "[1,]"}' })
  assert.deepEqual((await answer.json()).repaired, [1])
  const { TrueupOutputParser } = require('trueup/langchain')
  assert.deepEqual(await new TrueupOutputParser().invoke('[1,]'), [1])
  const output = require('trueup/ai-sdk').recoveredObject({ schema: require('zod').z.object({}) })
  assert.deepEqual(await output.parsePartialOutput({ text: '{a: 1,' }), { partial: { a: 1 } })
})

test('TypeScript, as either kind of module, with the library checked too', (t) => {
  const source = `${IMPORTS}${ANSWER}void answer().then(console.log)`
  const project = newProject(t, { 'main.mts': source, 'main.cts': source })
  run(project, tool('tsc'), '--strict', '--module', 'node16', '--target', 'es2022', 'main.mts', 'main.cts')
  run(project, tool('tsc'), '--strict', '--module', 'preserve', '--noEmit', 'main.mts')
  for (const file of ['main.mjs', 'main.cjs'])
    assert.equal(run(project, process.execPath, file), `${EXPECTED}\n`)
})

test('a browser with no bundler', async (t) => {
  const folder = '/node_modules/trueup/dist/browser'
  const imports = { trueup: `${folder}/index.js`, 'trueup/tools': `${folder}/tools.js` }
  const project = newProject(t, {
    'index.html': `${HEAD}<script type="importmap">${JSON.stringify({ imports })}</script><script type="module">${SHOW}</script>`,
  })
  assert.equal(await shown(t, (await serve(project)).url), EXPECTED)
})

test('Vite, built and in development, with no configuration', async (t) => {
  const root = newProject(t, {
    'index.html': `${HEAD}<script type="module" src="main.js"></script>`,
    'main.js': SHOW,
  })
  assert.doesNotMatch(run(root, tool('vite'), 'build'), /externalized/)
  assert.equal(await shown(t, (await serve(join(root, 'dist'))).url), EXPECTED)

  const { createServer } = await import(fromCheckout.resolve('vite'))
  const server = await createServer({
    root,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  })
  try {
    await server.listen()
    assert.equal(await shown(t, server.resolvedUrls.local[0]), EXPECTED)
  } finally {
    await server.close()
  }
})

test('a Cloudflare Worker, bundled by wrangler and run on workerd', async (t) => {
  const compatibilityDate = '2026-04-01'
  const project = newProject(t, {
    'wrangler.json': JSON.stringify({ name: 'test', main: 'main.js', compatibility_date: compatibilityDate }),
    'main.js': `${IMPORTS}${ANSWER}export default { fetch: async () => new Response(await answer()) }`,
  })
  run(project, tool('wrangler'), 'deploy', '--dry-run', '--outdir', 'built')
  const worker = runBundle(join(project, 'built'), { compatibilityDate })
  try {
    assert.equal(await (await fetch(await worker.ready)).text(), EXPECTED)
  } finally {
    await worker.dispose()
  }
})
