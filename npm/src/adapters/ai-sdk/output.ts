import { type FlexibleSchema, NoObjectGeneratedError, Output } from 'ai'
import { type Effort, recover } from 'trueup'
import { explain } from '../common.js'

interface ObjectOptions<T> {
  schema: FlexibleSchema<T>
  name?: string
  description?: string
  /** `standard` unless given. */
  effort?: Effort | undefined
}

/** `Output.object` with recovery. Partial objects arrive as the text does, however damaged that is. */
export function recoveredObject<T>({
  effort,
  ...options
}: ObjectOptions<T>): ReturnType<typeof Output.object<T>> {
  const output = Output.object(options)
  return {
    ...output,
    async parseCompleteOutput({ text }, context) {
      const format = await output.responseFormat
      const recovery = recover(text, { schema: format?.type === 'json' ? format.schema : undefined, effort })
      if (recovery.status !== 'resolved') {
        const message = `No object generated. ${explain(recovery)}`
        throw new NoObjectGeneratedError({ ...context, text, message })
      }
      // A repaired list of lines can look whole though its end is missing.
      const isTrusted = context.finishReason !== 'length'
      return output.parseCompleteOutput({ text: isTrusted ? recovery.json : text }, context)
    },
    async parsePartialOutput({ text }) {
      const recovery = recover(text, { effort })
      const reading = recovery.status === 'resolved' ? recovery : recovery.candidates[0]
      return reading && output.parsePartialOutput({ text: reading.json })
    },
  }
}
