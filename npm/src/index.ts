export { type Dialect, type DialectId, listDialects } from './calls/dialects.js'
export {
  type AnthropicToolUse,
  type CallToEmit,
  type EmitOptions,
  type OpenAiToolCall,
  emitToolCalls,
} from './calls/emit.js'
export type { StopReason, ToolCallOptions, ToolChoice } from './calls/options.js'
export {
  type RepairOptions,
  type SplitCall,
  type ToolCallRepair,
  recoverToolCalls,
  repairToolCall,
} from './calls/recover.js'
export type { DisabledTool, Rejection, RejectionReason, Span, ToolCall, Turn } from './calls/results.js'
export { type Released, type ToolCallStream, createToolCallStream } from './calls/stream.js'
export { type CompiledTools, type Tools, compileTools } from './calls/toolset.js'
export { type ErrorCode, TrueupError } from './errors.js'
export { type Effort, type RecoverOptions, recover } from './recover.js'
export { type RecoveryStream, createRecoveryStream } from './recovery-stream.js'
export {
  type Place,
  type Problem,
  type Reading,
  type Recovery,
  type Repair,
  type Rule,
  describeRule,
} from './results.js'
export {
  type CompiledSchema,
  type JsonSchema,
  type Schema,
  type SchemaOptions,
  compileSchema,
} from './schemas.js'
export type { StandardSchema } from './standard-schema.js'
export { type Validation, validate } from './validate.js'
