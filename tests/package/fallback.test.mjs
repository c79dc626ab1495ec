// The service's model fallback and its payment, against stand-ins. The same tests run on Node and on workerd.

import assert from 'node:assert/strict'
import { connect } from 'node:net'
import { after, before, beforeEach, describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { registerExactEvmScheme } from '@x402/evm/exact/client'
import { decodePaymentResponseHeader, wrapFetchWithPayment, x402Client, x402HTTPClient } from '@x402/fetch'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { CLIENTS } from './servers/clients.mjs'
import { RUNTIMES } from './servers/runtimes.mjs'
import { completion, startFacilitator, startModel } from './servers/stand-ins.mjs'

const KEY = 'sk-stand-in'
const schema = { type: 'object', properties: { guests: { type: 'integer' } }, required: ['guests'] }
const HOPELESS = { input: 'a table for a dozen', schema, allow_llm_fallback: true }
const GOOD = completion('```json\n{"guests": 12}\n```')

const throwaway = () => privateKeyToAccount(generatePrivateKey())
const wallet = registerExactEvmScheme(new x402Client(), { signer: throwaway() })
const PAY_TO = throwaway().address
const decoded = (header) => JSON.parse(atob(header))

const model = await startModel()
const facilitator = await startFacilitator()
const MODEL = { OPENROUTER_BASE_URL: `${model.url}/v1/`, OPENROUTER_API_KEY: KEY, OPENROUTER_MODEL: 'tiny' }
const FREE = { ...MODEL, DEV_ALLOW_FREE_LLM: 'true' }
const TILL = { X402_PAY_TO: PAY_TO, X402_NETWORK: 'base-sepolia', FACILITATOR_URL: facilitator.url }

after(() => [model, facilitator].forEach((standIn) => standIn.stop()))

function reset() {
  Object.assign(model, { requests: [], reply: () => GOOD })
  Object.assign(facilitator, { steps: [], overrides: {} })
}

async function until(condition) {
  while (!condition()) await sleep(10)
}

for (const [runtime, start] of Object.entries(RUNTIMES)) {
  describe(runtime, { timeout: 120_000 }, () => {
    let service
    before(async () => {
      service = await start({
        ...MODEL,
        ...TILL,
        PRICE_USD: '0.07',
        LLM_TIMEOUT_MS: '2000',
        FREE_DAILY_LIMIT: 'off',
      })
    })
    after(() => service.stop())
    beforeEach(reset)
    const repair = (headers) => service.post('/v1/repair', HOPELESS, headers)

    /** The headers of a new payment by the official client. */
    async function pay(version, change = (terms) => terms) {
      const { json, headers } = await repair()
      const terms = version === 1 ? json : decoded(headers['payment-required'])
      const payment = await wallet.createPaymentPayload({ ...terms, accepts: terms.accepts.map(change) })
      return new x402HTTPClient(wallet).encodePaymentSignatureHeader(payment)
    }

    test('nothing leaves unless the request allows it and the exact repair has failed', async () => {
      const payment = await pay(2)
      for (const [body, method] of [
        [{ ...HOPELESS, allow_llm_fallback: undefined }, 'failed'],
        [{ ...HOPELESS, allow_llm_fallback: false }, 'failed'],
        [{ ...HOPELESS, input: 'word '.repeat(7000) }, 'failed'],
        [{ ...HOPELESS, input: '{guests: 12}' }, 'deterministic-repair'],
      ]) {
        assert.equal((await service.post('/v1/repair', body, payment)).json.method, method)
      }
      assert.deepEqual([model.requests, facilitator.steps], [[], []])
    })

    test('a key alone does not open the fallback', async (t) => {
      const keyed = await start(MODEL)
      t.after(() => keyed.stop())
      assert.equal((await keyed.post('/v1/repair', HOPELESS)).json.method, 'failed')
      assert.deepEqual(model.requests, [])
    })

    test("a free fallback asks the configured model, and keeps its answer's numbers", async (t) => {
      const free = await start(FREE)
      t.after(() => free.stop())
      model.reply = () => completion('{"guests": 12345678901234567891}')
      const { json, text } = await free.post('/v1/repair', HOPELESS)
      assert.deepEqual([json.valid, json.status, json.method], [true, 'best_guess', 'llm-repair'])
      assert.match(text, /"guests": ?12345678901234567891/)
      const [{ url, headers, body }] = model.requests
      assert.deepEqual(
        [url, headers.authorization, body.model],
        ['/v1/chat/completions', `Bearer ${KEY}`, 'tiny'],
      )
      assert.match(JSON.stringify(body.messages), /a table for a dozen/)
      assert.equal((await free.post('/v1/repair', { ...HOPELESS, schema: null })).json.method, 'llm-repair')
    })

    test('an unpaid fallback gets the terms in both versions', async () => {
      const { status, json, headers } = await repair()
      const [[v1], [v2]] = [json.accepts, decoded(headers['payment-required']).accepts]
      assert.deepEqual(
        [status, v1.network, v1.maxAmountRequired, v1.payTo],
        [402, 'base-sepolia', '70000', PAY_TO],
      )
      assert.deepEqual([v2.network, v2.amount, v2.extra.name], ['eip155:84532', '70000', 'USDC'])
      assert.deepEqual(model.requests, [])
    })

    test('the official client pays and gets its repair', async () => {
      const request = { method: 'POST', body: JSON.stringify(HOPELESS) }
      const response = await wrapFetchWithPayment(fetch, wallet)(`${service.url}/v1/repair`, request)
      assert.deepEqual((await response.json()).repaired, { guests: 12 })
      assert.equal(decodePaymentResponseHeader(response.headers.get('payment-response')).success, true)
      assert.deepEqual(facilitator.steps, ['/verify', '/settle'])
    })

    for (const [version, receipt] of [
      [1, 'x-payment-response'],
      [2, 'payment-response'],
    ]) {
      test(`one v${version} payment buys one repair, even when sent many times at once`, async () => {
        const payment = await pay(version)
        const answers = await Promise.all(Array.from({ length: 8 }, () => repair(payment)))
        const [served, ...refused] = [...answers, await repair(payment)].toSorted(
          (a, b) => a.status - b.status,
        )
        assert.deepEqual([served.json.method, decoded(served.headers[receipt]).success], ['llm-repair', true])
        assert.deepEqual(
          refused.map(({ json }) => json.error),
          Array(8).fill('the payment is already used'),
        )
        assert.deepEqual(
          [model.requests.length, facilitator.steps.filter((it) => it === '/settle').length],
          [1, 1],
        )
      })
    }

    test('a payment is the same one in another wrapping', async () => {
      const payment = await pay(2)
      assert.equal((await repair(payment)).status, 200)
      const { payload } = decoded(payment['PAYMENT-SIGNATURE'])
      payload.authorization.from = payload.authorization.from.toLowerCase()
      const { json } = await repair({ 'x-payment': btoa(JSON.stringify({ x402Version: 1, payload })) })
      assert.equal(json.error, 'the payment is already used')
    })

    test('a failed repair, a time-out or a provider error settles nothing, and the payment stays good', async () => {
      const payment = await pay(2)
      for (const [reply, words] of [
        [() => completion('{"guests": "many"}'), /no whole answer/],
        [() => completion('{"guests": 1}', 'length'), /no whole answer/],
        [() => [200, { error: { message: `no credit on ${KEY}` } }], /no whole answer/],
        [() => [401, { error: { message: `bad key ${KEY}` } }], /status 401/],
        [() => new Promise(() => {}), /no answer in 2000 ms/],
      ]) {
        model.reply = reply
        const { status, json, text } = await repair(payment)
        assert.deepEqual([status, json.valid, json.method, text.includes(KEY)], [200, false, 'failed', false])
        assert.match(json.errors.at(-1), words)
      }
      assert.deepEqual(facilitator.steps, Array(5).fill('/verify'))
      model.reply = () => GOOD
      assert.equal((await repair(payment)).json.method, 'llm-repair')
    })

    test('a failed settlement gives no result', async () => {
      for (const answer of [
        [200, { success: false, errorReason: 'insufficient_funds' }],
        [500, 'down'],
      ]) {
        facilitator.overrides = { '/settle': answer }
        const { status, json } = await repair(await pay(2))
        assert.deepEqual([status, Object.keys(json)], [402, ['x402Version', 'error', 'accepts']])
        assert.match(json.error, /not settled/)
      }
    })

    test('a payment that is not verified reaches no model', async () => {
      const cheap = await pay(2, (terms) => ({ ...terms, amount: '1' }))
      assert.equal((await repair(cheap)).json.error, 'the payment was refused: invalid_signature')
      for (const header of ['?', btoa('{}')])
        assert.match((await repair({ 'x-payment': header })).json.error, /not an exact/)
      facilitator.overrides = { '/verify': [500, 'down'] }
      assert.equal((await repair(await pay(1))).status, 502)
      assert.deepEqual(model.requests, [])
    })

    for (const [name, { overHttp }] of Object.entries(CLIENTS)) {
      test(`the MCP client ${name} pays through _meta`, async (t) => {
        const { client, call } = await overHttp(service.url)
        t.after(() => client.close())
        const unpaid = await call('repair_json', HOPELESS)
        assert.equal(unpaid.isError, true)
        const meta = { 'x402/payment': await wallet.createPaymentPayload(unpaid.structuredContent) }
        const { structuredContent, _meta } = await call('repair_json', HOPELESS, { meta })
        assert.deepEqual(
          [structuredContent.repaired, _meta['x402/payment-response'].success],
          [{ guests: 12 }, true],
        )
      })
    }

    test('no body or key was logged', () => assert.doesNotMatch(service.log(), new RegExp(`dozen|${KEY}`)))
  })
}

describe('Node alone', { timeout: 60_000 }, () => {
  beforeEach(reset)

  test('a signal lets a request under way finish, and then ends the process', async () => {
    const service = await RUNTIMES.Node(FREE)
    // Browsers open connections that they never use.
    connect(new URL(service.url).port, '127.0.0.1').on('error', () => {})
    let stopped
    model.reply = () => {
      stopped = service.stop()
      return sleep(300, GOOD)
    }
    assert.equal((await service.post('/v1/repair', HOPELESS)).json.method, 'llm-repair')
    assert.equal(await stopped, 0)
  })

  test('a buyer who has gone is not charged', async (t) => {
    const service = await RUNTIMES.Node({ ...MODEL, ...TILL })
    t.after(() => service.stop())
    const leaving = new AbortController()
    let hasReplied = false
    model.reply = async () => {
      leaving.abort()
      await sleep(500)
      hasReplied = true
      return GOOD
    }
    const request = { method: 'POST', body: JSON.stringify(HOPELESS), signal: leaving.signal }
    await assert.rejects(wrapFetchWithPayment(fetch, wallet)(`${service.url}/v1/repair`, request))
    await until(() => hasReplied)
    await sleep(300)
    assert.deepEqual(facilitator.steps, ['/verify'])
  })
})
