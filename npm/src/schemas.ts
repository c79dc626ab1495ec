// From whatever a caller passes as a schema to a compiled one inside the engine.

import {
  BOOLEAN,
  OBJECT,
  type OptionRules,
  checkOptions,
  describe,
  isObject,
  isRecord,
  oneOf,
} from './arguments.js'
import { engine } from './engine.js'
import { TrueupError } from './errors.js'
import { Snapshot, cachedByContent } from './snapshot.js'
import { type StandardSchema, exportJsonSchema, isStandardSchema } from './standard-schema.js'
import { Store, Stored } from './store.js'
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

const store = new Store('compile_schema')

export class Prepared extends Stored {
  readonly standard: StandardSchema | undefined

  constructor(json: string, options: SchemaOptions, standard?: StandardSchema) {
    const resources = Object.entries(options.resources ?? {}).map(([uri, resource]) => [
      uri,
      textOf(resource),
    ])
    super(store, JSON.stringify([json, options.draft, options.assertFormats, Object.fromEntries(resources)]))
    this.standard = standard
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

const prepareObject = cachedByContent((schema) => {
  // Standard Schemas are immutable, and need no snapshot.
  if (isStandardSchema(schema)) return { made: prepareAfresh(schema, {}) }
  const snapshot = snapshotOf(schema)
  return { made: new Prepared(snapshot.json, {}), snapshot }
})

/** The schema that was passed inline, as it is now. */
export function prepare(schema: Schema): Prepared {
  if (schema instanceof Prepared) return schema
  return isObject(schema) ? prepareObject(schema) : prepareAfresh(schema, {})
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
