// Throwaway projects with the tarball installed.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const { TRUEUP_CHECKOUT: checkout, TRUEUP_TARBALL: tarball } = process.env

/** A development tool of the checkout. */
export const tool = (name) => join(checkout, 'node_modules/.bin', name)

/** What a command prints. It must succeed. */
export function run(cwd, command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    timeout: 120_000,
  })
  assert.equal(status, 0, `${command} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`)
  return stdout
}

/** It lies outside the tests' own project, so that nothing resolves from there. */
export function newProject(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'trueup-project-'))
  t.after(() => rmSync(folder, { recursive: true }))
  for (const [name, text] of Object.entries({ 'package.json': '{ "type": "module" }', ...files }))
    writeFileSync(join(folder, name), text)
  run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', tarball)
  return folder
}
