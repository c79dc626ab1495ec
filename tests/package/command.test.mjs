// What Node adds to the command: its arguments, files and pipes. The harness compares the rest with native code.

import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { test } from 'node:test'

const BIN = 'node_modules/.bin/trueup'

function run(words, input = '') {
  const { status, stdout, stderr } = spawnSync(BIN, words, { input, encoding: 'utf8', maxBuffer: 1 << 26 })
  return [status, stdout, stderr]
}

test('npx runs the command on files and standard input', () => {
  writeFileSync('schéma.json', '\ufeff{"properties": {"days": {"type": "integer"}}}\r\n')
  const words = ['--offline', 'trueup', 'decode', '--schema', 'schéma.json']
  const { status, stdout, stderr } = spawnSync('npx', words, { input: "{days: '2'}", encoding: 'utf8' })
  assert.deepEqual([status, stdout], [0, '{"days":2}\n'])
  assert.match(stderr, /^repaired: /m)
})

test('the exit code says how it went', () => {
  assert.deepEqual(
    ['[1, 2, ', 'no JSON here'].map((text) => run(['decode'], text)[0]),
    [3, 4],
  )
  assert.deepEqual(run(['decode', 'absent']), [1, '', 'error: cannot read absent: there is no such file\n'])
  assert.deepEqual(run(['decode', '.']), [1, '', 'error: cannot read .: it is a folder\n'])
})

test('empty arguments, bytes and long texts pass unchanged', () => {
  assert.deepEqual(run(['call', 'base64_encode', '--plain', '--text', '']), [0, '', ''])
  const bytes = Buffer.alloc(3 << 20, '\xff\0é', 'latin1')
  assert.ok(run(['call', 'base64_encode', '--plain', '--file', '-'], bytes)[1] === bytes.toString('base64'))
})

test('too long an input is refused', () => {
  const [status, , stderr] = run(['decode'], Buffer.alloc((64 << 20) + 1, ' '))
  assert.deepEqual([status, stderr.split(':')[0]], [1, 'error[INPUT_TOO_LARGE]'])
})

test('a closed pipe is no error', async () => {
  const child = spawn(BIN, ['decode'])
  child.stdout.destroy()
  child.stderr.destroy()
  child.stdin.end('[1,]')
  assert.deepEqual(await once(child, 'exit'), [0, null])
})
