// Selling one repair over x402, versions 1 and 2. The official middleware guards a whole route and speaks one
// version; here only a fallback is paid for, so the facilitator is called directly.

import { decodeBase64, encodeBase64 } from 'hono/utils/encode'
import { isRecord } from '../arguments.js'
import { DAY_MS, type Ledger, endOfDay } from './ledger.js'
import { Refusal } from './refusal.js'

/** Where USDC lives, and the name that it signs with there. */
export const NETWORKS = [
  { name: 'base', id: 'eip155:8453', asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913', token: 'USD Coin' },
  {
    name: 'base-sepolia',
    id: 'eip155:84532',
    asset: '0x036CbD53842c5426634e7929541eC2318f3dCF7e',
    token: 'USDC',
  },
] as const

export interface Till {
  payTo: string
  facilitator: string
  network: (typeof NETWORKS)[number]
  /** In dollars. */
  price: string
}

/** A request, as far as payment goes. */
export interface Buyer {
  /** The URL of what is bought. */
  resource: string
  /** The decoded payment, if one came. */
  payment: unknown
  /** Fires when the buyer has gone. */
  signal: AbortSignal
}

export interface Receipt {
  version: Version
  settlement: Record<string, unknown>
}

type Version = 1 | 2

interface Payment {
  version: Version
  /** The same for every copy of one authorization, however it is wrapped. */
  key: string
  payload: { signature: unknown; authorization: unknown }
}

const ABOUT = {
  description: "A model's repair of JSON, charged only on success",
  mimeType: 'application/json',
}
/** How long a payment must stay good: time to verify it, to ask the model and to settle. */
const VALID_SECONDS = 300
const FACILITATOR_TIMEOUT_MS = 60_000

/** Status 402, with the terms in both versions. */
export class PaymentRequired extends Error {
  readonly terms: Record<Version, object>

  constructor(till: Till, { resource }: Buyer, error: string) {
    super(error)
    this.terms = {
      1: { x402Version: 1, error, accepts: [requirements(till, 1, resource)] },
      2: {
        x402Version: 2,
        error,
        resource: { url: resource, ...ABOUT },
        accepts: [requirements(till, 2, resource)],
      },
    }
  }
}

/**
 * Verifies the payment, runs `work`, and settles if that is `worthPaying`. The product of a sale that is not
 * settled is never returned.
 */
export async function sell<T>(
  till: Till,
  payments: Ledger,
  buyer: Buyer,
  work: () => Promise<T>,
  worthPaying: (product: T) => boolean,
): Promise<{ product: T; receipt?: Receipt }> {
  const unpaid = (error: string): PaymentRequired => new PaymentRequired(till, buyer, error)
  if (buyer.payment === undefined) throw unpaid(`the free repair failed; a model's costs $${till.price}`)
  const payment = readPayment(buyer.payment)
  if (!payment) throw unpaid('the payment is not an exact x402 payment of version 1 or 2')

  const verdict = await ask(till, 'verify', payment, buyer)
  if (typeof verdict['isValid'] !== 'boolean')
    throw new Refusal(502, 'FACILITATOR_FAILED', 'the payment could not be verified, and was not spent')
  if (!verdict['isValid']) throw unpaid(`the payment was refused${reason(verdict['invalidReason'])}`)
  // Verifying reserves nothing, so a second copy would pass it too.
  if (!(await payments.take(payment.key, 1, endOfDay() + DAY_MS))) throw unpaid('the payment is already used')

  let isOwed = false
  let product: T
  try {
    product = await work()
    if (buyer.signal.aborted) throw unpaid('the request was cancelled')
    isOwed = worthPaying(product)
  } finally {
    if (!isOwed) await payments.clear(payment.key)
  }
  if (!isOwed) return { product }

  const settlement = await ask(till, 'settle', payment, buyer)
  if (settlement['success'] !== true)
    throw unpaid(`the payment was not settled${reason(settlement['errorReason'])}`)
  return { product, receipt: { version: payment.version, settlement } }
}

function requirements({ payTo, network, price }: Till, version: Version, resource: string): object {
  const amount = String(Math.round(Number(price) * 1e6))
  const own =
    version === 1
      ? { network: network.name, maxAmountRequired: amount, resource, ...ABOUT }
      : { network: network.id, amount }
  const extra = { name: network.token, version: '2' }
  return { scheme: 'exact', ...own, asset: network.asset, payTo, maxTimeoutSeconds: VALID_SECONDS, extra }
}

function readPayment(given: unknown): Payment | undefined {
  if (!isRecord(given) || !isRecord(given['payload'])) return undefined
  const { x402Version: version, payload } = given
  const { signature, authorization } = payload as Record<string, unknown>
  if ((version !== 1 && version !== 2) || !isRecord(authorization)) return undefined
  const { from, nonce } = authorization
  if (typeof from !== 'string' || typeof nonce !== 'string') return undefined
  const key = `${from} ${nonce}`.toLowerCase()
  if (!/^0x[\da-f]{40} 0x[\da-f]{64}$/.test(key)) return undefined
  return { version, key, payload: { signature, authorization } }
}

/** The facilitator's answer, or an empty one. It is shown our terms, never the buyer's account of them. */
async function ask(
  till: Till,
  step: 'verify' | 'settle',
  payment: Payment,
  { resource }: Buyer,
): Promise<Record<string, unknown>> {
  const { version: x402Version, payload } = payment
  const paymentRequirements = requirements(till, x402Version, resource)
  const paymentPayload =
    x402Version === 1
      ? { x402Version, scheme: 'exact', network: till.network.name, payload }
      : { x402Version, resource: { url: resource, ...ABOUT }, accepted: paymentRequirements, payload }
  try {
    const response = await fetch(`${till.facilitator}/${step}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ x402Version, paymentPayload, paymentRequirements }),
      redirect: 'manual',
      signal: AbortSignal.timeout(FACILITATOR_TIMEOUT_MS),
    })
    // A refusal may come with any status, and still has its reason.
    const answer: unknown = await response.json()
    return isRecord(answer) ? answer : {}
  } catch {
    return {}
  }
}

function reason(given: unknown): string {
  return typeof given === 'string' ? `: ${given.slice(0, 200)}` : ''
}

/** The payment in a request's headers. One that cannot be decoded is null. */
export function paymentIn(header: (lowerCaseName: string) => string | undefined): unknown {
  const encoded = header('payment-signature') ?? header('x-payment')
  try {
    return encoded === undefined ? undefined : JSON.parse(new TextDecoder().decode(decodeBase64(encoded)))
  } catch {
    return null
  }
}

export function termsHeader({ terms }: PaymentRequired): Record<string, string> {
  return { 'payment-required': encode(terms[2]) }
}

export function receiptHeader({ version, settlement }: Receipt): Record<string, string> {
  return { [version === 1 ? 'x-payment-response' : 'payment-response']: encode(settlement) }
}

function encode(value: object): string {
  return encodeBase64(new TextEncoder().encode(JSON.stringify(value)).buffer)
}
