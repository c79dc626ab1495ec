// The life of the WebAssembly instance, watched through a stand-in for the constructor.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { compileSchema, createRecoveryStream, validate } from 'trueup'

const memories = []
let trapsNext = false
const { Instance } = WebAssembly
WebAssembly.Instance = function (module, imports) {
  const { exports } = new Instance(module, imports)
  memories.push(exports.memory)
  const validateOrTrap = (length, ...rest) => {
    // A length beyond the input buffer fails an assertion in the module, which is a real trap.
    const passed = trapsNext ? 1 << 30 : length
    trapsNext = false
    return exports.validate(passed, ...rest)
  }
  return { exports: { ...exports, validate: validateOrTrap } }
}

test('after a trap there is a new instance, and compiled schemas still work', () => {
  const [text, number] = [compileSchema({ type: 'string' }), compileSchema({ type: 'number' })]
  const before = memories.length
  trapsNext = true
  assert.throws(() => validate('1', number), { name: 'TrueupError', code: 'ENGINE_FAILURE' })
  assert.deepEqual([validate('1', number).valid, validate('1', text).valid], [true, false])
  assert.equal(memories.length, before + 1)
})

test('an instance that has grown large is let go', () => {
  assert.ok(validate(`[${'1,'.repeat(8 << 20)}1]`, true).valid)
  assert.ok(validate('1', true).valid)
  assert.ok(memories.at(-1).buffer.byteLength < 8 << 20)
})

test('dropped schemas do not pile up', () => {
  const before = memories.length
  for (let n = 0; n < 20_000; n++) compileSchema({ const: n, description: 'x'.repeat(5000) })
  assert.equal(memories.length, before)
  assert.ok(memories.at(-1).buffer.byteLength < 16 << 20)
})

test('a live stream outlasts the release of a grown instance', () => {
  const stream = createRecoveryStream()
  stream.push('["a", "b')
  const before = memories.length
  validate(`[${'1,'.repeat(8 << 20)}1]`, true)
  validate('1', true)
  assert.equal(memories.length, before + 1)
  assert.deepEqual(stream.push('c"]'), ['a', 'bc'])
})

test('after a trap a stream says so, and can still end', () => {
  const stream = createRecoveryStream()
  stream.push('[1]')
  trapsNext = true
  assert.throws(() => validate('1', true), { code: 'ENGINE_FAILURE' })
  assert.throws(() => stream.push(' '), { code: 'ENGINE_FAILURE' })
  assert.deepEqual(stream.end().value, [1])
})

test('dropped streams are freed', async () => {
  setFlagsFromString('--expose-gc')
  const [collectGarbage, before, text] = [runInNewContext('gc'), memories.length, 'x'.repeat(1 << 20)]
  for (let round = 0; round < 25; round++) {
    for (let n = 0; n < 4; n++) createRecoveryStream().push(text)
    collectGarbage()
    await setImmediate()
  }
  assert.equal(memories.length, before)
})
