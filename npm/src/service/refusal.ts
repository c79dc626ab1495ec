import { TrueupError } from '../errors.js'

/** Why a request is not served. It is answered as `{error, code}`. */
export class Refusal extends Error {
  readonly status: number
  readonly code: string
  readonly headers: Record<string, string>

  constructor(status: number, code: string, message: string, headers: Record<string, string> = {}) {
    super(message)
    this.status = status
    this.code = code
    this.headers = headers
  }
}

export function jsonResponse(json: string, status = 200, headers?: Record<string, string>): Response {
  return new Response(json, { status, headers: { 'content-type': 'application/json', ...headers } })
}

export function errorResponse(error: unknown): Response {
  const { status, code, message, headers } = asRefusal(error)
  return jsonResponse(JSON.stringify({ error: message, code }), status, headers)
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error
  if (error instanceof TrueupError && error.code !== 'ENGINE_FAILURE')
    return new Refusal(error.code === 'INPUT_TOO_LARGE' ? 413 : 400, error.code, error.message)
  // Only the kind is logged: a message may quote a request or a key.
  console.error(`trueup: a request failed with ${error instanceof Error ? error.name : typeof error}`)
  return new Refusal(500, 'INTERNAL', 'the service failed on this request')
}
