export { type ErrorCode, TrueupError } from './errors.js'
export { type Effort, type RecoverOptions, recover } from './recover.js'
export type { Place, Problem, Reading, Recovery, Repair, Rule } from './results.js'
export {
  type CompiledSchema,
  type JsonSchema,
  type Schema,
  type SchemaOptions,
  compileSchema,
} from './schemas.js'
export type { StandardSchema } from './standard-schema.js'
export { type Validation, validate } from './validate.js'
