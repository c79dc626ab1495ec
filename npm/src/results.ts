// The results of the API, and how each is read from a reply. `bindings-js/src/results.rs` writes them.

import { RULES, RULE_DESCRIPTIONS } from '../generated/vocabulary.js'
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

/** A kind of repair. */
export type Rule = (typeof RULES)[number]

/** What a kind of repair does, in words. */
export function describeRule(rule: Rule): string {
  return RULE_DESCRIPTIONS[RULES.indexOf(rule)] ?? rule
}

/** All the repairs of one kind. */
export interface Repair {
  rule: Rule
  count: number
  /** Whether something that the text held was left out. */
  lossy: boolean
  /** The first few places, or all of them under `everyRepair`. */
  places: Place[]
}

/** Where a repair was made. */
export interface Place {
  /** Indices into the text. They are equal where something was added. */
  start: number
  end: number
  /** The JSON Pointer of the value concerned, in the result. */
  path: string
}

/** One way to read a text. */
export interface Reading<T = unknown> {
  /** An integer beyond 2^53 is a `bigint`, and `__proto__` is an ordinary key. */
  value: T
  /** The value as JSON, with every number exact. */
  json: string
  repairs: Repair[]
}

/** What became of a text. Only `resolved` has a value. */
export type Recovery<T = unknown> =
  | ({ status: 'resolved' } & Reading<T>)
  | { status: 'ambiguous' | 'best_guess'; candidates: Reading<T>[]; errors: Problem[] }
  // These candidates need not fit the schema.
  | { status: 'incomplete' | 'unresolved'; candidates: Reading[]; errors: Problem[] }

export function readRecovery(reply: Reply, input: string): Recovery {
  if (reply.flag()) {
    const { value, json, repairs } = readReading(reply, input)
    return { status: 'resolved', value, json, repairs }
  }
  const status = reply.text() as Exclude<Recovery['status'], 'resolved'>
  return { status, candidates: reply.list(() => readReading(reply, input)), errors: reply.list(readProblem) }
}

export function readReading(reply: Reply, input: string): Reading {
  const json = reply.flag() ? input.slice(reply.number(), input.length - reply.number()) : reply.text()
  return { value: readValue(reply, json), json, repairs: reply.list(readRepair) }
}

export function readRepair(reply: Reply): Repair {
  return {
    rule: RULES[reply.number()]!,
    count: reply.number(),
    lossy: reply.flag(),
    places: reply.list(readPlace),
  }
}

function readPlace(reply: Reply): Place {
  return { start: reply.number(), end: reply.number(), path: reply.text() }
}
