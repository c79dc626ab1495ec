// From the text of a request to its fields.

import { type CompiledSchema, type JsonSchema, compileSchema } from '../schemas.js'
import { sourceAt } from '../source.js'
import { validate } from '../validate.js'
import { Refusal } from './refusal.js'
import { REPAIR_REQUEST, VALIDATE_REQUEST } from './schemas.js'

export interface RepairRequest {
  input: string
  /** As text, since parsing it here would round its numbers. */
  schema: string | undefined
  allowsFallback: boolean
}

export const readRepairRequest = reader(REPAIR_REQUEST)
export const readValidateRequest = reader(VALIDATE_REQUEST) as (
  body: string,
) => RepairRequest & { schema: string }

function reader(form: JsonSchema): (body: string) => RepairRequest {
  let compiled: CompiledSchema | undefined
  return (body) => {
    checkBody(body, (compiled ??= compileSchema(form)))
    const { input, schema, allow_llm_fallback } = JSON.parse(body)
    const text = typeof schema === 'string' ? schema : schema === null ? undefined : sourceAt(body, '/schema')
    return { input, schema: text, allowsFallback: allow_llm_fallback === true }
  }
}

export function checkBody(body: string, form: CompiledSchema | JsonSchema): void {
  const [problem] = validate(body, form).errors
  if (!problem) return
  const place = problem.instancePath ? problem.instancePath.slice(1) : 'the body'
  throw new Refusal(
    400,
    problem.keyword === 'syntax' ? 'MALFORMED_BODY' : 'INVALID_ARGS',
    `${place}: ${problem.message}`,
  )
}
