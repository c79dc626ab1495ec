// WebAssembly cannot be interrupted, so a job that may be long runs on a thread, which can be ended.

import { once } from 'node:events'
import { Worker, parentPort } from 'node:worker_threads'
import { type ErrorCode, TrueupError } from './errors.js'

/** Further jobs wait for their turn. */
const MAX_THREADS = 8

type Report<Result> = { result: Result } | { code: ErrorCode; message: string }

export class Threads<Job, Result> {
  readonly #start: () => Worker
  readonly #idle: Worker[] = []
  readonly #waiting: (() => void)[] = []
  #running = 0

  /** `script` is a file in dist/ that calls {@link takeJobs}. It gets `setup` as its `workerData`. */
  constructor(script: string, setup?: unknown) {
    // The flags of the process, such as --eval, need not suit a thread.
    this.#start = () => new Worker(new URL(script, import.meta.url), { workerData: setup, execArgv: [] })
  }

  /** Once a job has begun, `signal` ends it only if it `isInterruptible`. */
  async run(job: Job, signal: AbortSignal, isInterruptible = true): Promise<Result> {
    if (this.#running < MAX_THREADS) this.#running++
    else await new Promise<void>((resume) => this.#waiting.push(resume))
    try {
      signal.throwIfAborted()
      const report = await this.#runOnThread(job, isInterruptible ? signal : undefined)
      if ('code' in report) throw new TrueupError(report.code, report.message)
      return report.result
    } finally {
      const resume = this.#waiting.shift()
      if (resume) resume()
      else this.#running--
    }
  }

  async #runOnThread(job: Job, signal: AbortSignal | undefined): Promise<Report<Result>> {
    const thread = this.#idle.pop() ?? this.#start()
    thread.ref()
    thread.postMessage(job)
    try {
      const [report] = await once(thread, 'message', { signal })
      thread.unref()
      this.#idle.push(thread)
      return report
    } catch (error) {
      void thread.terminate()
      throw error
    }
  }
}

/** The thread's side. */
export function takeJobs<Job, Result>(run: (job: Job) => Result | Promise<Result>): void {
  parentPort!.on('message', async (job: Job) => {
    let report: Report<Result>
    try {
      report = { result: await run(job) }
    } catch (error) {
      if (!(error instanceof TrueupError)) throw error
      report = { code: error.code, message: error.message }
    }
    parentPort!.postMessage(report)
  })
}
