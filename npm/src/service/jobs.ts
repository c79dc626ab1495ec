// The work whose cost a client controls. A job takes texts and gives plain data, so it can run on a thread.

import { TrueupError } from '../errors.js'
import { recover } from '../recover.js'
import { Toolbox } from '../toolbox.js'
import type { ToolName } from '../tools.js'
import { validate } from '../validate.js'
import { repairAnswer, validationAnswer } from './answers.js'

/** The limit on bodies is the one that counts. */
const NO_LIMIT = 64 << 20

let toolbox: Toolbox | undefined

const JOBS = {
  /** `excuse` says why the fallback did not help either. */
  repair(input: string, schema: string | undefined, excuse?: string) {
    const recovery = recover(input, { schema })
    return { json: repairAnswer(recovery, excuse), isResolved: recovery.status === 'resolved' }
  },

  validate: (input: string, schema: string) => validationAnswer(validate(input, schema)),

  async tool(name: ToolName, args: string) {
    toolbox ??= new Toolbox({ maxInputBytes: NO_LIMIT, maxOutputBytes: NO_LIMIT })
    const { json, view } = await toolbox.call(name, args, () => {
      throw new TrueupError('INVALID_ARGS', 'the service reads no files, so pass the text itself')
    })
    return { json, view }
  },
}

type Jobs = typeof JOBS
export type Job = [name: keyof Jobs, texts: (string | undefined)[]]
export type Perform = <Name extends keyof Jobs>(
  name: Name,
  ...texts: Parameters<Jobs[Name]>
) => ReturnType<Jobs[Name]> | Promise<Awaited<ReturnType<Jobs[Name]>>>

export function runJob([name, texts]: Job): unknown {
  return Reflect.apply(JOBS[name], undefined, texts)
}

/** Does a job here and now. */
export const perform: Perform = (name, ...texts) => runJob([name, texts]) as never
