// Packs the package, installs the tarball in a fresh project outside the checkout, and runs the tests of
// this folder, or those named, there. They see what a user gets, and nothing else.

import { execFileSync } from 'node:child_process'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

/** Packages that the tests use beside trueup. They are lent from the checkout. */
const LENT = [
  '@bytecodealliance/jco',
  '@langchain/core',
  '@modelcontextprotocol/client',
  '@modelcontextprotocol/sdk',
  '@x402/evm',
  '@x402/fetch',
  'miniflare',
  'viem',
  'wrangler',
  'yaml',
  'ai',
  'langchain',
  'playwright-core',
  'ajv',
  'arktype',
  'valibot',
  '@valibot/to-json-schema',
  'zod',
]

const root = resolve(import.meta.dirname, '../..')
const project = mkdtempSync(join(tmpdir(), 'trueup-'))
const env = {
  ...process.env,
  TRUEUP_CHECKOUT: root,
  // No tool that the tests run may report home.
  LANGSMITH_TRACING: 'false',
  LANGSMITH_TRACING_V2: 'false',
  LANGCHAIN_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
  npm_config_update_notifier: 'false',
}
const run = (command, args, cwd = project) => execFileSync(command, args, { cwd, env, stdio: 'inherit' })

try {
  run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', project], root)
  const [tarball] = readdirSync(project)
  env.TRUEUP_TARBALL = join(project, tarball)
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`])
  for (const name of LENT) {
    const link = join(project, 'node_modules', name)
    // The package's own dependencies may have brought it.
    if (existsSync(link)) continue
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(root, 'node_modules', name), link, 'junction')
  }
  cpSync(import.meta.dirname, project, { recursive: true })
  cpSync(join(root, 'examples'), join(project, 'examples'), { recursive: true })

  const named = process.argv.slice(2).map((name) => `${name}.test.mjs`)
  const tests = named.length > 0 ? named : readdirSync(project).filter((file) => file.endsWith('.test.mjs'))
  run(process.execPath, ['--test', '--test-reporter=spec', ...tests])
  run(join(root, 'node_modules/.bin/tsc'), [
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--skipLibCheck',
    'types.ts',
    'adapter-types.ts',
  ])
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  rmSync(project, { recursive: true })
}
