import { checkText } from './arguments.js'
import { engine } from './engine.js'
import { type Problem, readProblem, readValue } from './results.js'
import { type Schema, prepare } from './schemas.js'
import { refine } from './standard-schema.js'

export interface Validation {
  valid: boolean
  /** The syntax error, or the first violations in the order of the text. */
  errors: Problem[]
}

/** Checks that a text is strict JSON and fits a schema. It repairs nothing. */
export function validate(jsonText: string, schema: Schema): Validation {
  checkText(jsonText)
  const prepared = prepare(schema)
  const { standard } = prepared
  let value: unknown
  const errors = engine.use((core) => {
    const index = prepared.indexIn(core)
    const reply = core.call(jsonText, (exports, length) => exports.validate(length, index, standard ? 1 : 0))
    const problems = reply.list(readProblem)
    if (standard && problems.length === 0) value = readValue(reply, jsonText)
    return problems
  })
  const refined = standard && errors.length === 0 ? refine(standard, value) : undefined
  return refined && 'errors' in refined
    ? { valid: false, errors: refined.errors }
    : { valid: errors.length === 0, errors }
}
