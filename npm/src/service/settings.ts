// The operator's settings, read once from the environment. docs/service.md explains each.

import { TrueupError } from '../errors.js'
import type { Model } from './model.js'
import { NETWORKS, type Till } from './x402.js'

/** `process.env`, a Worker's `env`, or any object with the same names. */
export type Environment = Readonly<Record<string, unknown>>

export interface Settings {
  maxBodyBytes: number
  workTimeoutMs: number
  /** Calls for each address and day, unless there is no limit. */
  dailyLimit: number | undefined
  /** How many proxies in front of the service add to `X-Forwarded-For`. */
  trustedProxies: number
  allowedHosts: string[]
  allowedOrigins: string[]
  /** Without a till it is free. */
  fallback: { model: Model; till: Till | undefined } | undefined
}

const COUNT = /^\d{1,9}$/
const POSITIVE = /^[1-9]\d{0,8}$/
const HTTP_URL = /^https?:\/\/[^\s/]\S*$/
/** USDC has six decimal places. */
const PRICE = /^(?=.*[1-9])\d{1,6}(\.\d{1,6})?$/

/** Throws a {@link TrueupError} that names the first setting that is wrong, but never its value. */
export function readSettings(env: Environment): Settings {
  const dailyLimit = read(env, 'FREE_DAILY_LIMIT', /^(\d{1,9}|off)$/, 'a whole number or off') ?? '100'
  const model = readModel(env)
  const till = readTill(env)
  const isFree = read(env, 'DEV_ALLOW_FREE_LLM', /^(true|false)$/, 'true or false') === 'true'
  return {
    maxBodyBytes: Number(read(env, 'MAX_BODY_BYTES', POSITIVE, 'a number of bytes') ?? 1 << 20),
    workTimeoutMs: Number(read(env, 'WORK_TIMEOUT_MS', POSITIVE, 'a number of milliseconds') ?? 5000),
    dailyLimit: dailyLimit === 'off' ? undefined : Number(dailyLimit),
    trustedProxies: Number(read(env, 'TRUSTED_PROXIES', COUNT, 'the number of proxies') ?? 0),
    allowedHosts: readList(env, 'ALLOWED_HOSTS', /^(\*|[\w.-]+)$/, 'host names without a port'),
    allowedOrigins: readList(env, 'ALLOWED_ORIGINS', /^(\*|\w[\w-]*:\/\/[^/]+)$/, 'origins without a path'),
    fallback: model && (isFree || till) ? { model, till: isFree ? undefined : till } : undefined,
  }
}

function readModel(env: Environment): Model | undefined {
  const key = read(env, 'OPENROUTER_API_KEY', /^[!-~]+$/, 'a key without spaces')
  const baseUrl = readUrl(env, 'OPENROUTER_BASE_URL')
  if (key === undefined && baseUrl === undefined) return undefined
  return {
    key,
    baseUrl: baseUrl ?? 'https://openrouter.ai/api/v1',
    name: text(env, 'OPENROUTER_MODEL') ?? 'meta-llama/llama-3.3-70b-instruct',
    timeoutMs: Number(read(env, 'LLM_TIMEOUT_MS', POSITIVE, 'a number of milliseconds') ?? 30_000),
  }
}

function readTill(env: Environment): Till | undefined {
  const payTo = read(env, 'X402_PAY_TO', /^0x[\da-f]{40}$/i, 'an address of 0x and 40 hex digits')
  if (payTo === undefined) return undefined
  const facilitator = readUrl(env, 'FACILITATOR_URL')
  if (facilitator === undefined) throw wrong('FACILITATOR_URL', 'set when X402_PAY_TO is')
  const name = text(env, 'X402_NETWORK') ?? 'base'
  const network = NETWORKS.find((known) => known.name === name || known.id === name)
  if (!network) throw wrong('X402_NETWORK', NETWORKS.map((known) => known.name).join(' or '))
  const price = read(env, 'PRICE_USD', PRICE, 'over 0, with at most six decimal places') ?? '0.01'
  return { payTo, facilitator, network, price }
}

function readUrl(env: Environment, name: string): string | undefined {
  return read(env, name, HTTP_URL, 'an http or https URL')?.replace(/\/$/, '')
}

function readList(env: Environment, name: string, form: RegExp, expected: string): string[] {
  const items =
    text(env, name)
      ?.toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean) ?? []
  if (items.every((item) => form.test(item))) return items
  throw wrong(name, `a list of ${expected}, or *`)
}

function read(env: Environment, name: string, form: RegExp, expected: string): string | undefined {
  const value = text(env, name)
  if (value === undefined || form.test(value)) return value
  throw wrong(name, expected)
}

/** An empty setting is an absent one. */
function text(env: Environment, name: string): string | undefined {
  return String(env[name] ?? '').trim() || undefined
}

function wrong(option: string, expected: string): TrueupError {
  return new TrueupError('UNSUPPORTED_OPTION', `${option} must be ${expected}`, { option })
}
