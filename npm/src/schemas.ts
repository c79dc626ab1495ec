// From whatever a caller passes as a schema to a compiled one inside the engine.

import { BOOLEAN, OBJECT, type OptionRules, checkOptions, describe, isRecord, oneOf } from './arguments.js'
import { type Core, engine } from './engine.js'
import { TrueupError } from './errors.js'
import { Snapshot } from './snapshot.js'
import { type StandardSchema, exportJsonSchema, isStandardSchema } from './standard-schema.js'
import { escapeSurrogates } from './surrogates.js'

/** A JSON Schema, as a value or as its text. */
export type JsonSchema = object | boolean | string

/** Anything that can be passed as a schema. `T` is the type of the values that fit it. */
export type Schema<T = unknown> = CompiledSchema<T> | StandardSchema<T> | JsonSchema

export interface SchemaOptions {
  /** The other schemas that references may lead to, by URI. Nothing is ever fetched. */
  resources?: Record<string, JsonSchema> | undefined
  /** The draft of a schema that has no `$schema`. Without one it is 2020-12, with draft-07's tuples too. */
  draft?: '2020-12' | 'draft-07' | undefined
  /** Whether a string must be in the `format` that its schema names. */
  assertFormats?: boolean | undefined
}

const OPTIONS: OptionRules<SchemaOptions> = {
  resources: OBJECT,
  draft: oneOf(['2020-12', 'draft-07']),
  assertFormats: BOOLEAN,
}

declare const output: unique symbol

/** What {@link compileSchema} returns. It needs no freeing. */
export interface CompiledSchema<T = unknown> {
  readonly [output]: T
}

// The engine holds a bounded number of schemas. When it is full it forgets them all, and those still in
// use are compiled again. That also frees dropped schemas in a program that never yields to a finaliser.
const MAX_STORED_SCHEMAS = 2048
const MAX_STORED_UNITS = 2 << 20
const store = { generation: -1, indices: new Map<string, number>(), units: 0, clearings: 0 }

function clearStore(core: Core): void {
  core.exports.forget_schemas()
  store.indices.clear()
  store.generation = engine.generation
  store.units = 0
  store.clearings++
}

export class Prepared {
  readonly standard: StandardSchema | undefined
  readonly #request: string
  #index = 0
  #clearings = -1

  constructor(json: string, options: SchemaOptions, standard?: StandardSchema) {
    const resources = Object.entries(options.resources ?? {}).map(([uri, resource]) => [
      uri,
      textOf(resource),
    ])
    this.#request = JSON.stringify([
      json,
      options.draft,
      options.assertFormats,
      Object.fromEntries(resources),
    ])
    this.standard = standard
  }

  /** The schema's index in the engine, which holds until another schema is asked for its own. */
  indexIn(core: Core): number {
    if (store.generation !== engine.generation) clearStore(core)
    if (this.#clearings !== store.clearings) {
      this.#index = store.indices.get(this.#request) ?? this.#compile(core)
      this.#clearings = store.clearings
    }
    return this.#index
  }

  #compile(core: Core): number {
    if (store.indices.size === MAX_STORED_SCHEMAS || store.units > MAX_STORED_UNITS) clearStore(core)
    const index = core.call(this.#request, (exports, length) => exports.compile_schema(length)).number()
    store.indices.set(this.#request, index)
    store.units += this.#request.length
    return index
  }
}

/**
 * Compiles a schema now, so that a bad one throws here and each use of it costs nothing more.
 * Later changes to the object that was passed have no effect on it.
 */
export function compileSchema<T = unknown>(
  schema: Schema<T>,
  options: SchemaOptions = {},
): CompiledSchema<T> {
  checkOptions(options, OPTIONS)
  if (schema instanceof Prepared && Object.keys(options).length > 0) {
    throw new TrueupError('INVALID_ARGS', 'the schema is compiled already, so it takes no options')
  }
  const prepared = schema instanceof Prepared ? schema : prepareAfresh(schema, options)
  engine.use((core) => prepared.indexIn(core))
  return prepared as unknown as CompiledSchema<T>
}

/** Standard Schemas are immutable, and need no snapshot. */
const inline = new WeakMap<object, { prepared: Prepared; snapshot?: Snapshot }>()

/** The schema that was passed inline, as it is now. */
export function prepare(schema: Schema): Prepared {
  if (schema instanceof Prepared) return schema
  if (!isObject(schema)) return prepareAfresh(schema, {})
  let known = inline.get(schema)
  if (known === undefined || known.snapshot?.matches(schema) === false) {
    const snapshot = isStandardSchema(schema) ? undefined : snapshotOf(schema)
    known = snapshot
      ? { prepared: new Prepared(snapshot.json, {}), snapshot }
      : { prepared: prepareAfresh(schema, {}) }
    inline.set(schema, known)
  }
  return known.prepared
}

function prepareAfresh(schema: Schema, options: SchemaOptions): Prepared {
  if (isObject(schema) && isStandardSchema(schema))
    return new Prepared(textOf(exportJsonSchema(schema)), options, schema)
  return new Prepared(textOf(schema), options)
}

function textOf(schema: unknown): string {
  return typeof schema === 'string' ? escapeSurrogates(schema) : snapshotOf(schema).json
}

function snapshotOf(schema: unknown): Snapshot {
  // A Promise or a Map would read as {}, which lets everything through.
  if (typeof schema === 'boolean' || isRecord(schema)) return new Snapshot(schema)
  const message = `expected a JSON Schema, a Standard Schema or a compiled schema, found ${describe(schema)}`
  throw new TrueupError('INVALID_SCHEMA', message)
}

/** ArkType's schemas are functions. */
function isObject(value: unknown): value is object {
  return typeof value === 'function' || (typeof value === 'object' && value !== null)
}
