// The page's way to the worker.

import type { Outcome, jobs } from './jobs.js'

type Jobs = typeof jobs
type Request<Job extends keyof Jobs> = Parameters<Jobs[Job]>[0]
export type Answer<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>

const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' })
const failure = new Promise<{ error: string }>((resolve) => {
  worker.onerror = () => resolve({ error: 'The worker could not be started. Reload the page.' })
})

export function ask<Job extends keyof Jobs>(job: Job, request: Request<Job>): Promise<Outcome<Answer<Job>>> {
  const { port1, port2 } = new MessageChannel()
  worker.postMessage({ job, request }, [port2])
  return new Promise<Outcome<Answer<Job>>>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data)
    void failure.then(resolve)
  }).finally(() => port1.close())
}

/**
 * A function that brings `region` up to date. While the worker is busy, only the newest input waits, and an
 * answer to an older one is never shown.
 */
export function refresher<Job extends keyof Jobs>(
  job: Job,
  region: HTMLElement,
  request: () => Request<Job>,
  show: (outcome: Outcome<Answer<Job>>) => void,
): () => Promise<void> {
  let isStale = false
  return async () => {
    isStale = true
    if (region.ariaBusy === 'true') return
    region.ariaBusy = 'true'
    let outcome
    do {
      isStale = false
      outcome = await ask(job, request())
    } while (isStale)
    region.ariaBusy = 'false'
    show(outcome)
  }
}
