// Schemas of Zod, Valibot, ArkType and the like, through the Standard Schema interface that they share.

import { TrueupError } from './errors.js'
import type { Problem } from './results.js'

/** The part of the Standard Schema and Standard JSON Schema interfaces that is used. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly vendor: string
    readonly validate: (value: unknown) => Verdict<Output> | Promise<Verdict<Output>>
    readonly types?: { readonly output: Output } | undefined
    readonly jsonSchema?: {
      input(options: { target: string; libraryOptions?: Record<string, unknown> }): object
    }
  }
}

type Verdict<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] }

interface Issue {
  readonly message: string
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined
}

/** How each library is told to leave out what JSON Schema cannot say. Its own check still applies that. */
const LENIENT_EXPORT: Record<string, Record<string, unknown>> = {
  zod: { unrepresentable: 'any' },
  valibot: { errorMode: 'ignore' },
  arktype: { fallback: (context: { base: unknown }) => context.base },
}

export function isStandardSchema(schema: object): schema is StandardSchema {
  // What Zod's toJSONSchema returns has both, and may since have been edited.
  return '~standard' in schema && !('$schema' in schema)
}

/** The JSON Schema of what a schema takes in, or `true` if its library exports none. */
export function exportJsonSchema({ '~standard': { vendor, jsonSchema } }: StandardSchema): object | true {
  try {
    return (
      jsonSchema?.input({ target: 'draft-2020-12', libraryOptions: LENIENT_EXPORT[vendor] ?? {} }) ?? true
    )
  } catch (cause) {
    throw new TrueupError('INVALID_SCHEMA', `the ${vendor} schema has no JSON Schema form: ${cause}`, {
      cause,
    })
  }
}

/** Runs the schema's own checks and transforms. */
export function refine(schema: StandardSchema, value: unknown): { value: unknown } | { errors: Problem[] } {
  const verdict = schema['~standard'].validate(value)
  if (verdict instanceof Promise) {
    verdict.catch(() => {})
    throw new TrueupError(
      'INVALID_SCHEMA',
      'the schema has an asynchronous or throwing check, and trueup is synchronous',
    )
  }
  return verdict.issues ? { errors: Array.from(verdict.issues, toProblem) } : { value: verdict.value }
}

function toProblem({ message, path = [] }: Issue): Problem {
  const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step))
  const instancePath = keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
  return { keyword: 'refinement', message, instancePath, schemaPath: '' }
}
