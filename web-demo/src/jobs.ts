// What the worker does for the page. Each entry of the package is fetched when a job first needs it.

import type { Effort, Problem, Reading, Repair, StopReason } from 'trueup'

/** The page shows no more than this, so no more is sent to it. */
const PLACES_PER_RULE = 100
const LISTED = 50
const MAX_FRAMES = 150
const UNITS_PER_FRAME = 3

export interface Explained extends Repair {
  description: string
}

export interface ShownReading {
  json: string
  repairs: Explained[]
}

export interface Frame {
  received: number
  content: string
  reasoning: string
  startsOver: boolean
}

interface CallsRequest {
  text: string
  tools: string
  stop: StopReason
}

export const jobs = {
  async recover(request: { text: string; schema: string; effort: Effort; allowGuesses: boolean }) {
    const { describeRule, recover } = await import('trueup')
    const { text, schema, ...options } = request
    const recovery = recover(text, { ...options, schema: schema.trim() || undefined, everyRepair: true })
    const [readings, errors]: [Reading[], Problem[]] =
      recovery.status === 'resolved' ? [[recovery], []] : [recovery.candidates, recovery.errors]
    return {
      status: recovery.status,
      readings: readings.map((reading) => shown(reading, describeRule)),
      errors: errors.slice(0, LISTED),
    }
  },

  async recoverCalls({ text, tools, stop, format }: CallsRequest & { format: string }) {
    const { describeRule, emitToolCalls, listDialects, recoverToolCalls } = await import('trueup')
    const turn = recoverToolCalls(text, { tools: tools.trim() || [], stop, everyRepair: true })
    const emit = (): string => {
      const emitted: unknown = emitToolCalls(turn.calls, format, { tools })
      return typeof emitted === 'string' ? emitted : exactJson(emitted)
    }
    return {
      content: turn.content,
      reasoning: turn.reasoning,
      disabled: turn.disabled ?? [],
      counts: { calls: turn.calls.length, rejected: turn.rejected.length },
      calls: turn.calls
        .slice(0, LISTED)
        .map(({ name, dialect, span, ...call }) => ({ name, dialect, span, ...shown(call, describeRule) })),
      rejected: turn.rejected.slice(0, LISTED),
      emitted: turn.calls.length > 0 ? await attempt(emit) : undefined,
      formats: ['openai', 'anthropic', ...listDialects().map(({ id }) => id)],
    }
  },

  async stream({ text, tools, stop }: CallsRequest): Promise<Frame[]> {
    const { createToolCallStream } = await import('trueup')
    const stream = createToolCallStream({ tools: tools.trim() || [], stop })
    const size = Math.max(UNITS_PER_FRAME, Math.ceil(text.length / MAX_FRAMES))
    const frames: Frame[] = []
    for (let at = 0; at < text.length; at += size)
      frames.push({ received: at + size, ...stream.push(text.slice(at, at + size)).delta })
    const { content, reasoning } = stream.end()
    return [...frames, { received: text.length, content, reasoning, startsOver: true }]
  },

  async listTools() {
    const { listTools } = await import('trueup/tools')
    return (await listTools()).filter(({ readOnly }) => readOnly)
  },

  /** `json` holds the arguments that were typed as JSON, and `plain` the others. */
  async callTool(request: { name: string; plain: Record<string, unknown>; json: Record<string, string> }) {
    const [{ recover }, { callTool }] = await Promise.all([import('trueup'), import('trueup/tools')])
    const args = { ...request.plain }
    for (const [name, text] of Object.entries(request.json)) {
      const recovery = recover(text, { effort: 'exact' })
      if (recovery.status !== 'resolved')
        throw new Error(`${name} must be JSON: ${recovery.errors[0]?.message}`)
      args[name] = recovery.value
    }
    const { result, meta } = await callTool(request.name, args)
    // A member of several lines, such as a diff, is hard to read as a JSON string.
    const texts = Object.entries(typeof result === 'object' ? (result ?? {}) : {}).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1].includes('\n'),
    )
    const isText = typeof result === 'string'
    return { isText, result: isText ? result : exactJson(result), texts, meta }
  },
}

export type Outcome<T> = { value: T } | { error: string }

export async function attempt<T>(job: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await job() }
  } catch (error) {
    return { error: (error as Error).message }
  }
}

function shown(
  { json, repairs }: Pick<Reading, 'json' | 'repairs'>,
  describe: (rule: Repair['rule']) => string,
): ShownReading {
  return {
    json,
    repairs: repairs.map((repair) => ({
      ...repair,
      places: repair.places.slice(0, PLACES_PER_RULE),
      description: describe(repair.rule),
    })),
  }
}

/** As `JSON.stringify`, which refuses a bigint. */
function exactJson(value: unknown): string {
  if (typeof value === 'bigint') return String(value)
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  if (Array.isArray(value)) return `[${value.map(exactJson).join()}]`
  return `{${Object.entries(value)
    .map(([key, part]) => `${JSON.stringify(key)}:${exactJson(part)}`)
    .join()}}`
}
