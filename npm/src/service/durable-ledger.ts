// The ledger on Workers: one Durable Object for each key.

import { type Count, type Ledger, counted } from './ledger.js'

/** The parts of the Durable Object API that are used. */
export interface Namespace {
  idFromName(name: string): object
  get(id: object): { fetch(url: string, init: RequestInit): Promise<Response> }
}

interface Storage {
  get(key: string): Promise<Count | undefined>
  put(key: string, count: Count): Promise<void>
  deleteAll(): Promise<void>
  setAlarm(time: number): Promise<void>
}

export function durableLedger(namespace: Namespace, kind: string): Ledger {
  const send = (key: string, init: RequestInit): Promise<Response> =>
    namespace.get(namespace.idFromName(`${kind} ${key}`)).fetch('http://tally/', init)
  return {
    take: async (key, limit, until) =>
      (await send(key, { method: 'POST', body: JSON.stringify([limit, until]) })).json(),
    clear: async (key) => void (await send(key, { method: 'DELETE' })),
  }
}

/** The Durable Object that holds one count. */
export class Tally {
  readonly #storage: Storage

  constructor({ storage }: { storage: Storage }) {
    this.#storage = storage
  }

  async fetch(request: Request): Promise<Response> {
    if (request.method === 'DELETE') {
      await this.#storage.deleteAll()
      return new Response(null, { status: 204 })
    }
    const [limit, until] = (await request.json()) as [number, number]
    // While only storage is awaited the runtime lets no other request in, which makes this step atomic.
    const count = counted(await this.#storage.get('count'), limit, until)
    if (count) await this.#storage.put('count', count)
    if (count?.uses === 1) await this.#storage.setAlarm(count.until)
    return Response.json(count !== undefined)
  }

  async alarm(): Promise<void> {
    const count = await this.#storage.get('count')
    if (!count || count.until <= Date.now()) await this.#storage.deleteAll()
  }
}
