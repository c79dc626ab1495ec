// A model provider and an x402 facilitator on loopback. No real model or money is involved.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { verifyTypedData } from 'viem'

async function listen(standIn, answer) {
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request, await json(request))
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => server.close().closeAllConnections()
  return Object.assign(standIn, { url: `http://127.0.0.1:${server.address().port}`, stop })
}

export const completion = (content, finish_reason = 'stop') => [
  200,
  { choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason }] },
]

/** Set `reply` to say what it answers. `requests` has what it was sent. */
export function startModel() {
  const model = { requests: [], reply: undefined }
  return listen(model, ({ url, headers }, body) => {
    model.requests.push({ url, headers, body })
    return model.reply()
  })
}

const CHAINS = { 1: { 'base-sepolia': 84532 }, 2: { 'eip155:84532': 84532 } }
const FIELDS = Object.entries({
  from: 'address',
  to: 'address',
  value: 'uint256',
  validAfter: 'uint256',
  validBefore: 'uint256',
  nonce: 'bytes32',
}).map(([name, type]) => ({ name, type }))

/** Whether a payment is an EIP-3009 transfer that meets the terms, signed by its payer. */
async function isGood({ x402Version, paymentPayload, paymentRequirements: terms }) {
  const { authorization: message, signature } = paymentPayload.payload
  const domain = {
    ...terms.extra,
    chainId: CHAINS[x402Version][terms.network],
    verifyingContract: terms.asset,
  }
  const types = { TransferWithAuthorization: FIELDS }
  const signed = {
    address: message.from,
    domain,
    types,
    primaryType: 'TransferWithAuthorization',
    message,
    signature,
  }
  const price = x402Version === 1 ? terms.maxAmountRequired : terms.amount
  return message.to === terms.payTo && message.value === price && verifyTypedData(signed)
}

/**
 * It checks signatures, but would settle one payment any number of times, so preventing that is left to the
 * service. `overrides` has answers by path, and `steps` the paths that were called.
 */
export function startFacilitator() {
  const facilitator = { steps: [], overrides: {} }
  return listen(facilitator, async ({ url }, body) => {
    facilitator.steps.push(url)
    if (facilitator.overrides[url]) return facilitator.overrides[url]
    if (!(await isGood(body))) return [400, { isValid: false, invalidReason: 'invalid_signature' }]
    const settled = { success: true, transaction: '0x01', network: body.paymentRequirements.network }
    return [200, url === '/verify' ? { isValid: true } : settled]
  })
}
