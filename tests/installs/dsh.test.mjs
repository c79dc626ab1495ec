// Run by tests/dsh/run.mjs, once that has added the plugin from git.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { headless } from '../dsh/dsh.mjs'
import { call } from '../dsh/model.mjs'

test('dsh runs a call that the plugin has repaired', async () => {
  const turn = await headless([{ calls: [call('write', "{filePath: 'out.txt', content: 'whole',}")] }])
  assert.equal(turn.file('out.txt'), 'whole')
})
