// Adds the entries for browsers and Workers, the adapters, CommonJS and the playground to the Node build in
// dist/. docs/packaging.md says why.

import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'

const MODULES = { bundle: true, splitting: true, format: 'esm', target: 'es2023', logLevel: 'warning' }

for (const folder of ['browser', 'workerd', 'cjs', 'playground'])
  rmSync(`dist/${folder}`, { recursive: true, force: true })

await build({
  ...MODULES,
  entryPoints: ['npm/src/browser/*.ts'],
  outdir: 'dist/browser',
  platform: 'browser',
})

await build({
  ...MODULES,
  entryPoints: {
    index: 'npm/src/index.ts',
    tools: 'npm/src/hosts/workerd-tools.ts',
    service: 'npm/src/service/workerd.ts',
  },
  outdir: 'dist/workerd',
  platform: 'neutral',
  conditions: ['workerd'],
  packages: 'external',
  external: ['*.wasm'],
})

const ADAPTERS = ['ai-sdk', 'langchain'].map((out) => ({ in: `npm/src/adapters/${out}.ts`, out }))
const external = ['trueup', 'ai', '@langchain/core']
await build({ ...MODULES, entryPoints: ADAPTERS, outdir: 'dist', platform: 'neutral', external })

// esbuild splits only ES modules. Converting its chunks one by one keeps a single TrueupError for all entries.
const { metafile } = await build({
  ...MODULES,
  entryPoints: [
    'npm/src/index.ts',
    'npm/src/tools.ts',
    { in: 'npm/src/dsh/index.ts', out: 'dsh' },
    { in: 'npm/src/service/node.ts', out: 'service' },
    ...ADAPTERS,
  ],
  entryNames: '[name]',
  external,
  packages: 'external',
  outdir: 'dist/cjs',
  platform: 'node',
  metafile: true,
})
await build({
  entryPoints: Object.keys(metafile.outputs),
  outdir: 'dist/cjs',
  allowOverwrite: true,
  format: 'cjs',
  platform: 'node',
  // The folder's URL has no final slash, so a file name resolves beside it, in dist/.
  banner: { js: `'use strict'\nconst folderUrl = require('node:url').pathToFileURL(__dirname).href` },
  define: { 'import.meta.url': 'folderUrl' },
})
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n')
cpSync('dist/types', 'dist/cjs/types', { recursive: true })

// The page uses the browser entries as they are published, so dist/ is the site and no module is there twice.
await build({
  ...MODULES,
  entryPoints: ['src/main.ts', 'src/worker.ts', 'style.css', 'icon.svg'].map((file) => `web-demo/${file}`),
  entryNames: '[name]',
  outdir: 'dist/playground',
  loader: { '.svg': 'copy' },
  alias: { trueup: '../browser/index.js', 'trueup/tools': '../browser/tools.js' },
  external: ['../browser/*'],
})
cpSync('web-demo/index.html', 'dist/index.html')
