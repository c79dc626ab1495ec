// Installs the real dsh of host/, with the pnpm that it needs, adds the packed package to its
// profiles as a user would, and runs the tests of this folder, or those named, against it.

import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'

const PNPM = 'pnpm@10.34.11'

const root = resolve(import.meta.dirname, '../..')
const host = join(import.meta.dirname, 'host')
const pnpm = join(root, 'node_modules', `.${PNPM}`)
const scratch = mkdtempSync(join(tmpdir(), 'trueup-dsh-'))
const env = {
  ...process.env,
  PATH: [...[host, pnpm].map((folder) => join(folder, 'node_modules/.bin')), process.env.PATH].join(
    delimiter,
  ),
  TRUEUP_SCRATCH: scratch,
  DSH_HOME: join(scratch, 'home'),
  DSH_AGENTS_HOME: join(scratch, 'agents'),
  DSH_TELEMETRY_DISABLED: '1',
  npm_config_update_notifier: 'false',
}
const run = (command, args, cwd) => execFileSync(command, args, { cwd, env, stdio: 'inherit' })

function addTarball() {
  run('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', scratch], root)
  const tarball = readdirSync(scratch).find((file) => file.endsWith('.tgz'))
  for (const profile of ['headless', 'web']) {
    run('dsh', ['plugin', '--profile', profile, 'add', `./${tarball}`], scratch)
  }
}

/** For tests/installs. pnpm builds a git dependency only if the profile names its URL and commit. */
function addFromGit(source) {
  // This makes the profile.
  run('dsh', ['plugin', '--profile', 'headless', 'list'], scratch)
  const settings = join(env.DSH_HOME, 'profiles/headless/pnpm-workspace.yaml')
  appendFileSync(settings, `allowBuilds: ${JSON.stringify({ [`trueup@${source}`]: true })}\n`)
  run('dsh', ['plugin', '--profile', 'headless', 'add', source], scratch)
}

try {
  if (!existsSync(join(pnpm, 'node_modules/.bin/pnpm'))) {
    run('npm', [
      'install',
      '--no-save',
      '--no-audit',
      '--no-fund',
      '--ignore-scripts',
      '--prefix',
      pnpm,
      PNPM,
    ])
  }
  run('pnpm', ['install', '--frozen-lockfile', '--loglevel=error'], host)
  if (process.env.TRUEUP_GIT_SOURCE) addFromGit(process.env.TRUEUP_GIT_SOURCE)
  else addTarball()

  const named = process.argv.slice(2).map((name) => `${name}.test.mjs`)
  const all = readdirSync(import.meta.dirname).filter((file) => file.endsWith('.test.mjs'))
  const tests = named.length > 0 ? named : all
  run('node', ['--test', '--test-concurrency=1', '--test-reporter=spec', ...tests], import.meta.dirname)
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  rmSync(scratch, { recursive: true })
}
