// What the package adds to the core's recovery: values, units, options and Standard Schemas.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { type } from 'arktype'
import { compileSchema, recover, validate } from 'trueup'
import * as v from 'valibot'
import { z } from 'zod'

test('the example runs', () => {
  const output = execFileSync(process.execPath, ['examples/recover.mjs'], { encoding: 'utf8' })
  assert.match(output, /^resolved { city: 'Oslo', days: 3, unit: 'celsius' }/)
})

test('a result is a plain object with a receipt', () => {
  assert.deepEqual(recover('{"a": [1, 2,]}'), {
    status: 'resolved',
    value: { a: [1, 2] },
    json: '{"a":[1,2]}',
    repairs: [{ rule: 'extra_comma', count: 1, lossy: false, places: [{ start: 11, end: 12, path: '/a' }] }],
  })
})

test('only `resolved` has a value', () => {
  const cutOff = recover('{"a": [1, 2], "b": "unfinis')
  assert.equal(cutOff.status, 'incomplete')
  assert.deepEqual(Object.keys(cutOff), ['status', 'candidates', 'errors'])
  assert.deepEqual(cutOff.candidates[0].value.a, [1, 2])
  assert.equal(recover(String.raw`{"tex": "\beta"}`).status, 'ambiguous')
  const missing = recover('{}', { schema: { required: ['id'] } })
  assert.deepEqual([missing.status, missing.errors[0].keyword], ['unresolved', 'required'])
})

test('spans are indices into the string', () => {
  const text = `😀 é 中:\n[${"{'😀中': 1},".repeat(50)}2]`
  const { places, count } = recover(text, { everyRepair: true }).repairs.find(({ rule }) => rule === 'quotes')
  assert.deepEqual([count, places.length], [50, 50])
  for (const { start, end } of places) assert.equal(text.slice(start, end), "'😀中'")
  assert.equal(places[49].path, '/49/😀中')
})

test('JSON that needs no repair comes back whatever surrounds it', () => {
  for (const text of ['\ufeff{"a": "中"}\r\n', '😀 Here:\n```json\n{"a": "中"}\n```\n完了 😀']) {
    const { value, json } = recover(text)
    assert.deepEqual([value, JSON.parse(json)], [{ a: '中' }, { a: '中' }])
  }
})

test('integers beyond 2^53 are bigints, wherever they lie', () => {
  const numbers =
    '9007199254740992, -9007199254740993, 9007199254740993.0, "9007199254740993", 0.12345678901234568'
  const expected = [2 ** 53, -9007199254740993n, 9007199254740993n, '9007199254740993', 0.12345678901234568]
  for (let shift = 0; shift < 16; shift++) {
    assert.deepEqual(recover(`[${' '.repeat(shift)}${numbers}]`).value, expected)
    assert.deepEqual(recover(`{${'k'.repeat(shift + 1)}: 9007199254740993}`).value, {
      ['k'.repeat(shift + 1)]: 9007199254740993n,
    })
  }
  assert.equal(recover('9007199254740993').value, 9007199254740993n)
})

test('__proto__ is an ordinary key', () => {
  const { value } = recover("{'__proto__': {'admin': 18446744073709551616}}")
  assert.equal(Object.getPrototypeOf(value), Object.prototype)
  assert.deepEqual(Object.entries(value), [['__proto__', { admin: 2n ** 64n }]])
})

test('lone surrogates come back as they went in', () => {
  const text = 'a\ud800b\udfff😀\ufffd\uec80'
  assert.deepEqual(recover(`["${text}", "\\uec81\\udc00"]`).value, [text, '\uec81\udc00'])
  assert.deepEqual(recover(`['${text}', "\\uec81\\udc00",]`).value, [text, '\uec81\udc00'])
})

test('options are checked', () => {
  assert.equal(recover('[1,]', { effort: 'exact' }).status, 'unresolved')
  assert.equal(recover('[1,]', { effort: undefined, schema: undefined }).status, 'resolved')
  for (const options of [{ effort: 'high' }, { allowGuesses: 1 }, { type: 'object' }, { toString: 1 }]) {
    assert.throws(() => recover('1', options), {
      code: 'UNSUPPORTED_OPTION',
      option: Object.keys(options)[0],
    })
  }
  assert.throws(() => recover(undefined), { code: 'INVALID_ARGS' })
  assert.throws(() => recover('1', { schema: null }), { code: 'INVALID_SCHEMA' })
  for (const schema of [z.string(), compileSchema({})])
    assert.throws(() => recover('1', schema), { name: 'TrueupError' })
})

test('nesting of 256 is repaired under a recursive schema, and deeper is refused', () => {
  const schema = {
    anyOf: [{ type: 'integer' }, { type: 'object', properties: { a: { $ref: '#' } }, required: ['a'] }],
  }
  const nested = (depth, key, leaf) => `${`{${key}:`.repeat(depth)}${leaf}${'}'.repeat(depth)}`
  assert.equal(recover(nested(256, 'a', '"1"'), { schema }).json, nested(256, '"a"', 1))
  assert.throws(() => recover(nested(257, 'a', 1), { schema }), { code: 'NESTING_TOO_DEEP' })
})

test('a damaged text of 64 MiB is repaired', () => {
  const item = `{id: 1, "text": "${'x'.repeat(107)}"},`
  const count = Math.floor(((64 << 20) - 2) / item.length)
  assert.equal(recover(`[${item.repeat(count)}]`).value.length, count)
})

const isEven = (n) => n % 2 === 0
for (const [library, schema] of Object.entries({
  Zod: z.object({ n: z.number().refine(isEven), word: z.string().transform((word) => word.length) }),
  Valibot: toStandardJsonSchema(
    v.object({
      n: v.pipe(v.number(), v.check(isEven)),
      word: v.pipe(
        v.string(),
        v.transform((word) => word.length),
      ),
    }),
  ),
  ArkType: type({ n: type('number').narrow(isEven), word: type('string').pipe((word) => word.length) }),
})) {
  test(`${library} guides the repair, and its own checks and transforms run`, () => {
    for (const passed of [schema, compileSchema(schema)]) {
      const { value, json } = recover(`{n: "4", word: 'abc'}`, { schema: passed })
      assert.deepEqual([value, json], [{ n: 4, word: 3 }, '{"n":4,"word":"abc"}'])
      const { status, errors } = recover('{"n": 3, "word": ""}', { schema: passed })
      assert.deepEqual(
        [status, errors[0].keyword, errors[0].instancePath],
        ['unresolved', 'refinement', '/n'],
      )
      assert.deepEqual(
        [2, 3].map((n) => validate(`{"n": ${n}, "word": ""}`, passed).valid),
        [true, false],
      )
    }
  })
}

test('a Standard Schema with no export still checks, and an asynchronous one is refused', () => {
  assert.deepEqual(recover('[1,]', { schema: v.array(v.number()) }).value, [1])
  assert.equal(recover('[1,]', { schema: v.array(v.string()) }).status, 'unresolved')
  assert.throws(() => recover('1', { schema: z.number().refine(async () => true) }), {
    code: 'INVALID_SCHEMA',
  })
})
