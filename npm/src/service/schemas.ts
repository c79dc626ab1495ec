// The JSON Schemas of requests and answers. They check requests, and make up the OpenAPI file and MCP's tools.

import { RULES } from '../../generated/vocabulary.js'

type JsonObject = Record<string, unknown>

const string = { type: 'string' }
const integer = { type: 'integer' }
const boolean = { type: 'boolean' }
const list = (items: object, description?: string): JsonObject => ({ type: 'array', items, description })

/** A closed object that has all of `required`, and may have `optional`. */
function record(required: JsonObject, optional: JsonObject = {}): JsonObject {
  const properties = { ...required, ...optional }
  return { type: 'object', properties, required: Object.keys(required), additionalProperties: false }
}

const SCHEMA = 'A JSON Schema, or its text. References are never fetched.'

export const REPAIR_REQUEST = record(
  { input: { ...string, description: 'The damaged text' } },
  {
    schema: { type: ['object', 'boolean', 'string', 'null'], description: SCHEMA },
    allow_llm_fallback: {
      type: ['boolean', 'null'],
      description: 'If the exact repair fails, send the text and the schema to a model. That may cost money.',
    },
  },
)

export const VALIDATE_REQUEST = record({
  input: { ...string, description: 'The JSON text' },
  schema: { type: ['object', 'boolean', 'string'], description: SCHEMA },
})

const changes = list(string, 'What was changed, as sentences that start with a path such as $.a[0]')
const repairs = list(
  record({
    rule: { enum: RULES },
    count: integer,
    lossy: boolean,
    places: list(record({ start: integer, end: integer, path: string })),
  }),
  'The changes by rule. A place has UTF-16 indices into the input and a JSON Pointer.',
)
const errors = list(string, 'What is wrong, as sentences that start with a path')
const problems = list(
  record(
    { keyword: string, message: string, instancePath: string, schemaPath: string },
    { offset: integer, line: integer, column: integer },
  ),
  'The errors as data',
)

export const REPAIR_ANSWER = record(
  {
    valid: { ...boolean, description: "True for the status resolved, and for a model's validated repair" },
    status: { enum: ['resolved', 'incomplete', 'ambiguous', 'best_guess', 'unresolved'] },
    method: { enum: ['direct', 'deterministic-repair', 'llm-repair', 'failed'] },
    repaired: { description: 'The value, with exact numbers. Null unless valid.' },
    changes,
  },
  {
    repairs,
    errors,
    problems,
    candidates: list(
      record({ value: {}, changes, repairs }),
      'The rival readings of an ambiguous text, or what had arrived of an incomplete one',
    ),
  },
)

export const VALIDATE_ANSWER = record({
  valid: boolean,
  status: { enum: ['resolved', 'unresolved'] },
  errors,
  problems,
})

export const ERROR = record({ error: string, code: { ...string, description: 'A stable name' } })

export const PAYMENT_TERMS = record(
  { x402Version: { enum: [1, 2] }, error: string, accepts: list({ type: 'object' }) },
  { resource: { type: 'object' } },
)

export const HEALTH = record({ ok: { const: true }, version: string })
