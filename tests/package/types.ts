// Checked by tsc against the installed package. It is never run.

import { type CompiledSchema, type ErrorCode, compileSchema, validate } from 'trueup'
import { z } from 'zod'

export const compiled: CompiledSchema<{ n: number }> = compileSchema(z.object({ n: z.number() }))
export const path: string | undefined = validate('1', { type: 'string' }).errors[0]?.instancePath
export const code: ErrorCode = 'REF_CYCLE'
// @ts-expect-error: no such code
export const unknownCode: ErrorCode = 'REF_LOOP'
// @ts-expect-error: no such option
compileSchema({}, { assertFormat: true })
