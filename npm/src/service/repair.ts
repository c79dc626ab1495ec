// One repair: exact and free first, and then by a model if both the operator and the request allow it.

import { modelAnswer } from './answers.js'
import { MAX_MODEL_UNITS, type ModelVerdict, askModel } from './model.js'
import type { RepairRequest } from './requests.js'
import type { Runtime } from './runtime.js'
import type { Settings } from './settings.js'
import { type Buyer, type Receipt, sell } from './x402.js'

export interface Repaired {
  json: string
  receipt?: Receipt | undefined
}

/** `buyerOf` is called only for a fallback. */
export type Repairer = (request: RepairRequest, buyerOf: () => Buyer) => Promise<Repaired>

export function repairer({ fallback }: Settings, { perform, payments }: Runtime): Repairer {
  return async (request, buyerOf) => {
    const { input, schema, allowsFallback } = request
    if (!allowsFallback) return perform('repair', input, schema)
    if (!fallback) return perform('repair', input, schema, 'this service has no model to fall back on')
    if (input.length + (schema?.length ?? 0) > MAX_MODEL_UNITS)
      return perform('repair', input, schema, `a model is sent at most ${MAX_MODEL_UNITS} characters`)
    const exact = await perform('repair', input, schema)
    if (exact.isResolved) return exact

    const buyer = buyerOf()
    const work = (): Promise<ModelVerdict> => askModel(fallback.model, request, perform, buyer.signal)
    const { product, receipt } = fallback.till
      ? await sell(fallback.till, payments, buyer, work, (verdict) => 'json' in verdict)
      : { product: await work() }
    if ('json' in product) return { json: modelAnswer(product.json), receipt }
    return perform('repair', input, schema, product.failure)
  }
}
