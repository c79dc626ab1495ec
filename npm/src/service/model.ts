// Asking a model for a repair. The tools `prepare_helper` and `complete_helper` write and read; this only posts.

import { callTool } from '../tools.js'
import type { Perform } from './jobs.js'
import type { RepairRequest } from './requests.js'

export interface Model {
  /** Of a Chat Completions API, without a final slash. */
  baseUrl: string
  key: string | undefined
  name: string
  timeoutMs: number
}

/** Of a text and its schema. More would not fit in an answer, and would cost the operator more than its price. */
export const MAX_MODEL_UNITS = 32 << 10
const MAX_OUTPUT_TOKENS = 16 << 10

export type ModelVerdict = { json: string } | { failure: string }

export async function askModel(
  model: Model,
  { input, schema = 'true' }: RepairRequest,
  perform: Perform,
  gone: AbortSignal,
): Promise<ModelVerdict> {
  const { result: request } = await callTool('prepare_helper', {
    provider: 'chat_completions',
    model: model.name,
    input,
    schema,
    max_output_tokens: Math.min(4096 + input.length, MAX_OUTPUT_TOKENS),
  })
  const timeout = AbortSignal.timeout(model.timeoutMs)
  let reply: { status: number; body: string }
  try {
    const response = await fetch(`${model.baseUrl}/chat/completions`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(model.key && { authorization: `Bearer ${model.key}` }),
      },
      body: JSON.stringify(request.body),
      // The text must go to the configured host alone.
      redirect: 'manual',
      signal: AbortSignal.any([timeout, gone]),
    })
    reply = { status: response.status, body: await response.text() }
  } catch {
    return {
      failure: timeout.aborted
        ? `the model gave no answer in ${model.timeoutMs} ms`
        : 'the model could not be reached',
    }
  }
  // A provider's own words stay here, since they can quote the operator's key or account.
  if (reply.status >= 300) return { failure: `the model's provider answered with status ${reply.status}` }
  const outcome = await perform(
    'tool',
    'complete_helper',
    JSON.stringify({ pending: request.pending, ...reply }),
  )
  const { status, candidates } = JSON.parse(outcome.json).result
  // That status is given only to a single reading that fits the schema.
  return status === 'best_guess'
    ? { json: candidates[0].json }
    : { failure: 'the model gave no whole answer that fits the schema' }
}
