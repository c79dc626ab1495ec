// Installs the last commit from its git URL in each of the ways that build it, or in those named.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'

const root = resolve(import.meta.dirname, '../..')
const url = pathToFileURL(root).href
const env = { ...process.env, npm_config_update_notifier: 'false', npm_config_audit: 'false' }

function run(cwd, command, args, input) {
  return execFileSync(command, args, {
    cwd,
    env,
    input,
    encoding: 'utf8',
    stdio: ['pipe', 'pipe', 'inherit'],
  })
}

function checkDecode(folder, command) {
  assert.equal(run(folder, join(folder, command), ['decode'], '{days: 3,}'), '{"days":3}\n')
}

const INSTALLS = {
  npm(folder) {
    writeFileSync(join(folder, 'package.json'), '{}')
    run(folder, 'npm', ['install', `git+${url}`])
    const script = "import { recover } from 'trueup'; console.log(recover('[1,]').json)"
    assert.equal(run(folder, process.execPath, ['--input-type=module'], script), '[1]\n')
    checkDecode(folder, 'node_modules/.bin/trueup')
  },
  dsh() {
    const commit = run(root, 'git', ['rev-parse', 'HEAD']).trim()
    const options = {
      cwd: root,
      env: { ...env, TRUEUP_GIT_SOURCE: `git+${url}#${commit}` },
      stdio: 'inherit',
    }
    execFileSync(process.execPath, ['tests/dsh/run.mjs', '../installs/dsh'], options)
  },
  cargo(folder) {
    run(folder, 'cargo', ['install', '--locked', '--git', url, '--root', folder, 'trueup-cli'])
    checkDecode(folder, 'bin/trueup')
  },
  crate() {
    const words = ['package', '--locked', '--package', 'trueup']
    const files = run(root, 'cargo', [...words, '--list']).split('\n')
    for (const file of ['README.md', 'LICENSE-APACHE', 'LICENSE-MIT']) assert.ok(files.includes(file), file)
    // This also builds the crate from nothing but what was packed.
    run(root, 'cargo', words)
  },
}

const named = process.argv.slice(2)
for (const name of named.length > 0 ? named : Object.keys(INSTALLS)) {
  test(name, (t) => {
    const folder = mkdtempSync(join(tmpdir(), 'trueup-install-'))
    t.after(() => rmSync(folder, { recursive: true }))
    INSTALLS[name](folder)
  })
}
