export { type ErrorCode, TrueupError } from './errors.js'
export type { Problem } from './results.js'
export {
  type CompiledSchema,
  type JsonSchema,
  type Schema,
  type SchemaOptions,
  compileSchema,
} from './schemas.js'
export type { StandardSchema } from './standard-schema.js'
export { type Validation, validate } from './validate.js'
