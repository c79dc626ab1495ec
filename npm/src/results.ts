// The results of the API, and how each is read from a reply. `bindings-js/src/results.rs` writes them.

import type { Reply } from './reply.js'

/** One thing that is wrong with a text or a value, in words that a model can act on. */
export interface Problem {
  /** The schema keyword that failed, or another short, stable name such as `syntax`. */
  keyword: string
  /** What was expected and what was found. */
  message: string
  /** The JSON Pointer of the value concerned. */
  instancePath: string
  /** The JSON Pointer of the schema keyword that failed; empty where no schema is concerned. */
  schemaPath: string
  /** Where in the text, when that is known: an index into the string, and a line and column from 1. */
  offset?: number
  line?: number
  column?: number
}

export function readProblem(reply: Reply): Problem {
  const problem: Problem = {
    keyword: reply.text(),
    message: reply.text(),
    instancePath: reply.text(),
    schemaPath: reply.text(),
  }
  if (reply.flag()) {
    problem.offset = reply.number()
    problem.line = reply.number()
    problem.column = reply.number()
  }
  return problem
}

/** The value of exact JSON. The reply has the same JSON with its big integers quoted, if it has any. */
export function readValue(reply: Reply, json: string): unknown {
  const value: unknown = JSON.parse(json.charCodeAt(0) === 0xfeff ? json.slice(1) : json)
  return reply.flag() ? withBigIntegers(value, JSON.parse(reply.text().trimStart())) : value
}

function withBigIntegers(value: unknown, quoted: unknown): unknown {
  if (typeof value === 'number' && typeof quoted === 'string') return BigInt(quoted)
  if (typeof value === 'object' && value !== null) {
    const [parts, quotedParts] = [value, quoted] as [Record<string, unknown>, Record<string, unknown>]
    for (const key of Object.keys(parts)) parts[key] = withBigIntegers(parts[key], quotedParts[key])
  }
  return value
}
