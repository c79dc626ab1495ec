// trueup beside an independent validator, on seeded random schemas, values and damage.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import Ajv07 from 'ajv'
import Ajv from 'ajv/dist/2020.js'
import { recover, validate } from 'trueup'

let state = 1
const below = (bound) => (state = (state * 48_271) % 2_147_483_647) % bound
const pick = (items) => items[below(items.length)]
const some = (make, least = 0) => Array.from({ length: least + below(3) }, make)
const key = () => pick(['a', 'b', 'ab', 'é"'])
const record = (make) => Object.fromEntries(some(() => [key(), make()]))

function value(depth = 2) {
  const scalar = () => pick([null, true, false, 0, 1, -2, 2.5, 6, '', 'a', 'ab', '😀', 'é"\n'])
  const inner = () => value(depth - 1)
  return depth === 0 ? scalar() : pick([scalar, () => some(inner), () => record(inner)])()
}

/** Ajv departs from the specification on `unevaluated*` and `contains`, so the suite alone covers those. */
function schema(depth) {
  if (depth === 0) return pick([true, false, {}, { type: 'integer' }, { type: ['string', 'array'] }])
  const inner = () => schema(depth - 1)
  const keywords = [
    ['type', () => pick(['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'])],
    ['enum', () => some(() => value(1), 1)],
    ['const', () => value(1)],
    ['minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', () => pick([0.5, 1, 2, 6])],
    ['minLength maxLength minItems maxItems minProperties maxProperties', () => below(3)],
    ['pattern', () => pick(['^a', 'b$', '^.$'])],
    ['uniqueItems', () => true],
    ['required', () => [...new Set(some(key))]],
    ['dependentRequired', () => record(() => [key()])],
    ['properties patternProperties dependentSchemas', () => record(inner)],
    ['items additionalProperties propertyNames', () => pick([inner(), inner(), { $ref: '#' }])],
    ['not if then else', inner],
    ['allOf anyOf oneOf prefixItems', () => some(inner, 1)],
  ].flatMap(([names, make]) => names.split(' ').map((name) => () => [name, make()]))
  return Object.fromEntries(some(() => pick(keywords)(), 2))
}

test('verdicts agree with Ajv, and each invalid one is explained', () => {
  const counts = { true: 0, false: 0 }
  for (let round = 0; round < 600; round++) {
    const rules = schema(3)
    const accepts = new Ajv({ strict: false, validateSchema: false, meta: false }).compile(rules)
    for (let tries = 0; tries < 40; tries++) {
      const instance = value()
      const { valid, errors } = validate(JSON.stringify(instance), rules)
      assert.equal(valid, accepts(instance), JSON.stringify({ rules, instance }))
      assert.equal(errors.length === 0, valid)
      counts[valid]++
    }
  }
  assert.ok(counts.true > 4000 && counts.false > 4000, JSON.stringify(counts))
})

/** The text with one character dropped, doubled or replaced, or with its end cut off. */
function mutate(text) {
  const at = below(text.length + 1)
  const [before, after] = [text.slice(0, at), text.slice(at)]
  const stray = pick([...'"\',:[]{}\\ 0x\n中'])
  return before + pick([after.slice(1), after.slice(0, 1) + after, stray + after, stray + after.slice(1), ''])
}

test('what is resolved satisfies Ajv, and recovering it again changes nothing', () => {
  const cases = ['recovery', 'recovery-more']
    .flatMap((name) =>
      readFileSync(`${process.env.TRUEUP_CHECKOUT}/tests/cases/${name}.jsonl`, 'utf8').split('\n'),
    )
    .filter(Boolean)
    .map((line) => JSON.parse(line))
  let resolved = 0
  for (const { input, schema = true } of cases) {
    const Validator = schema.$schema?.includes('draft-07') ? Ajv07 : Ajv
    const accepts = new Validator({ strict: false, validateFormats: false, multipleOfPrecision: 9 }).compile(
      schema,
    )
    for (const text of [
      input,
      ...Array.from({ length: 60 }, () => mutate(below(2) ? input : mutate(input))),
    ]) {
      const { status, json } = recover(text, { schema })
      if (status !== 'resolved') continue
      resolved++
      assert.ok(accepts(JSON.parse(json)), JSON.stringify({ text, schema, json }))
      const again = recover(json, { schema })
      assert.deepEqual(
        [again.status, again.json, again.repairs],
        ['resolved', json, []],
        JSON.stringify(text),
      )
    }
  }
  assert.ok(resolved > cases.length * 10, `only ${resolved} were resolved`)
})
