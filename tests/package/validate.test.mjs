import assert from 'node:assert/strict'
import { test } from 'node:test'
import { TrueupError, compileSchema, validate } from 'trueup'

const fits = (text, schema) => validate(text, schema).valid

test('a violation has both paths, a message and a place in UTF-16 units', () => {
  const text = '{"😀": 1,\n "中😀": 2, "n": "x"}'
  assert.deepEqual(validate(text, { properties: { n: { type: 'integer' } } }), {
    valid: false,
    errors: [
      {
        keyword: 'type',
        message: 'expected an integer, found the string "x"',
        instancePath: '/n',
        schemaPath: '/properties/n/type',
        offset: text.indexOf('"x"'),
        line: 2,
        column: text.split('\n')[1].indexOf('"x"') + 1,
      },
    ],
  })
})

test('text that is not JSON is invalid, and no error', () => {
  for (const text of ['', '{"a": 1,}', '[1] 2'])
    assert.equal(validate(text, true).errors[0].keyword, 'syntax')
  assert.deepEqual(validate('\ufeff[1]\r\n', true), { valid: true, errors: [] })
})

test('numbers are exact, in a schema as text and as a bigint', () => {
  for (const schema of ['{"maximum": 18446744073709551616}', { maximum: 2n ** 64n }]) {
    assert.ok(fits('18446744073709551616', schema) && !fits('18446744073709551617', schema))
  }
})

test('options of compileSchema', () => {
  const resources = { 'https://example.com/day': { type: 'string', format: 'date' } }
  const schema = { $ref: 'https://example.com/day' }
  assert.ok(fits('"2023-02-29"', compileSchema(schema, { resources })))
  assert.ok(!fits('"2023-02-29"', compileSchema(schema, { resources, assertFormats: true })))
  const beside = { $ref: '#/definitions/any', type: 'string', definitions: { any: {} } }
  assert.ok(fits('1', compileSchema(beside, { draft: 'draft-07' })) && !fits('1', beside))
})

test('an inline schema that is changed is noticed, and a compiled one is not affected', () => {
  const schema = { properties: { a: { enum: [1] } } }
  const compiled = compileSchema(schema)
  const changes = [
    [() => {}, false],
    [() => schema.properties.a.enum.push(2), true],
    [() => (schema.required = ['b']), false],
    [() => delete schema.required, true],
    [() => (schema.properties.a.enum[1] = '2'), false],
    [() => (schema.properties = { b: schema.properties.a }), true],
  ]
  for (const [change, expected] of changes) {
    change()
    assert.equal(fits('{"a": 2}', schema), expected)
    assert.equal(fits('{"a": 2}', compiled), false)
  }
})

test('a compiled schema outlives thousands of others', () => {
  const first = compileSchema({ const: 'first' })
  for (let n = 0; n < 5000; n++) assert.ok(fits(`${n}`, { const: n }))
  assert.ok(fits('"first"', first) && !fits('1', first))
})

test('a lone surrogate stays what it is', () => {
  const [problem] = validate('"\uec80\ud800"', { type: 'null' }).errors
  assert.equal(problem.message, 'expected null, found the string "\uec80\ud800"')
  assert.ok(fits('"\\ud800"', { const: '\ud800' }) && !fits('"\\ud801"', '{"const": "\ud800"}'))
})

test('misuse throws a TrueupError with its code, and the next call works', () => {
  const circular = {}
  circular.not = circular
  const misuses = [
    ['INVALID_ARGS', () => validate(5, {})],
    ['INVALID_SCHEMA', () => validate('1')],
    ['INVALID_SCHEMA', () => validate('1', Promise.resolve({}))],
    ['INVALID_SCHEMA', () => compileSchema({ type: 'int' })],
    ['UNSUPPORTED_DRAFT', () => compileSchema({ $schema: 'http://json-schema.org/draft-04/schema#' })],
    ['UNSUPPORTED_OPTION', () => compileSchema({}, { assertFormat: true })],
    ['UNSUPPORTED_OPTION', () => compileSchema({}, { draft: 7 })],
    ['UNRESOLVED_REF', () => compileSchema({ $ref: 'other.json' })],
    ['REF_CYCLE', () => compileSchema({ $ref: '#' })],
    ['NESTING_TOO_DEEP', () => compileSchema(circular)],
    ['NESTING_TOO_DEEP', () => validate('['.repeat(100_000), {})],
    ['PATTERN_LIMIT', () => validate(`"${'a'.repeat(5000)}!"`, { pattern: '^(a+)+\\1$' })],
    ['INPUT_TOO_LARGE', () => validate('中'.repeat(23 << 20), {})],
  ]
  for (const [code, misuse] of misuses) {
    assert.throws(misuse, (error) => error instanceof TrueupError && error.code === code, code)
    assert.ok(fits('1', { type: 'integer' }))
  }
})

test('input of 64 MiB works, and one byte more is refused', () => {
  const limit = 64 << 20
  const schema = compileSchema({ type: 'string' })
  assert.ok(fits(`"${'x'.repeat(limit - 2)}"`, schema))
  assert.throws(() => validate(`"${'x'.repeat(limit - 1)}"`, schema), {
    actualBytes: limit + 1,
    limitBytes: limit,
  })
  assert.ok(!fits('1', schema))
})

test('the deepest value fits the stack under the deepest subschemas, or is refused', () => {
  const nested = (leaf) => `${'{"a":'.repeat(256)}${leaf}${'}'.repeat(256)}`
  const layered = (layers) => {
    let schema = { type: 'object', properties: { a: { $ref: '#' } } }
    for (let n = 0; n < layers; n++)
      schema = { anyOf: [{ type: 'null' }, schema], unevaluatedProperties: false }
    return schema
  }
  assert.ok(fits(nested('null'), layered(3)))
  assert.equal(validate(nested('1'), layered(3)).errors[0].instancePath, '/a'.repeat(256))
  assert.throws(() => validate(nested('null'), layered(60)), { code: 'NESTING_TOO_DEEP' })
})
