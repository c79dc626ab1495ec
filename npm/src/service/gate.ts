// What a request must pass before any work is done for it.

import type { Context } from 'hono'
import { endOfDay } from './ledger.js'
import { Refusal } from './refusal.js'
import type { Runtime } from './runtime.js'
import type { Settings } from './settings.js'

const IPV4 = /^\d{1,3}(\.\d{1,3}){3}$/
const utf8 = new TextDecoder('utf-8', { fatal: true })

export class Gate {
  readonly #settings: Settings
  readonly #runtime: Runtime
  readonly #hosts: string[]

  constructor(settings: Settings, runtime: Runtime) {
    this.#settings = settings
    this.#runtime = runtime
    this.#hosts = ['localhost', ...runtime.hosts, ...settings.allowedHosts]
  }

  /** Keeps out other sites' pages, whether they call across origins or point a name of theirs at this host. */
  checkSite(c: Context): void {
    const host = this.#runtime.header(c, 'host')?.toLowerCase() ?? new URL(c.req.url).host
    if (!this.#answersTo(host.replace(/:\d*$/, '')))
      throw new Refusal(403, 'HOST_NOT_ALLOWED', 'this host name is not among ALLOWED_HOSTS')
    const origin = this.#runtime.header(c, 'origin')?.toLowerCase()
    if (origin === undefined || origin === `http://${host}` || origin === `https://${host}`) return
    if (!this.#settings.allowedOrigins.some((allowed) => allowed === '*' || allowed === origin))
      throw new Refusal(403, 'ORIGIN_NOT_ALLOWED', 'this origin is not among ALLOWED_ORIGINS')
  }

  async countCall(c: Context): Promise<void> {
    const limit = this.#settings.dailyLimit
    if (limit === undefined) return
    const until = endOfDay()
    if (await this.#runtime.calls.take(this.#client(c), limit, until)) return
    const message = `the limit of ${limit} calls a day is used up; it starts again at midnight UTC`
    const seconds = Math.ceil((until - Date.now()) / 1000)
    throw new Refusal(429, 'DAILY_LIMIT', message, { 'retry-after': String(seconds) })
  }

  async readBody(c: Context): Promise<string> {
    const { maxBodyBytes } = this.#settings
    const bytes = await this.#runtime.body(c, maxBodyBytes).catch(() => {
      throw new Refusal(400, 'MALFORMED_BODY', 'the body did not arrive whole')
    })
    if (!bytes)
      throw new Refusal(413, 'BODY_TOO_LARGE', `the body is over the limit of ${maxBodyBytes} bytes`)
    try {
      return utf8.decode(bytes)
    } catch {
      throw new Refusal(400, 'MALFORMED_BODY', 'the body must be UTF-8')
    }
  }

  /** Nobody can rebind an address, so only names need to be known. */
  #answersTo(name: string): boolean {
    if (IPV4.test(name) || name.startsWith('[')) return true
    return this.#hosts.some((host) => host === '*' || (host[0] === '.' ? name.endsWith(host) : name === host))
  }

  #client(c: Context): string {
    const { trustedProxies } = this.#settings
    // Each proxy adds its peer on the right. What stands further left is the client's own claim.
    const chain = trustedProxies > 0 ? this.#runtime.header(c, 'x-forwarded-for') : undefined
    const peer = this.#runtime.peer(c) ?? ''
    const forwarded = chain && networkOf(chain.split(',').at(-trustedProxies) ?? '')
    return forwarded || (IPV4.test(peer) ? peer : (networkOf(peer) ?? 'unknown'))
  }
}

/** An IPv4 address, or the /64 of an IPv6 one, since a subscriber has all of that. */
function networkOf(written: string): string | undefined {
  const address = written.trim().replace(/^::ffff:(?=\d+\.)/i, '')
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:/i.test(address)
  const url = `http://${isBareIpv6 ? `[${address.split('%')[0]}]` : address}`
  const host = URL.canParse(url) ? new URL(url).hostname : ''
  if (!host.startsWith('[')) return IPV4.test(host) ? host : undefined
  const [head = [], tail = []] = host
    .slice(1, -1)
    .split('::')
    .map((half) => half.split(':').filter(Boolean))
  const zeros = Array<string>(8 - head.length - tail.length).fill('0')
  return [...head, ...zeros, ...tail].slice(0, 4).join(':')
}
