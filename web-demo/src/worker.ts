import { attempt, jobs } from './jobs.js'

addEventListener(
  'message',
  async ({ data, ports }: MessageEvent<{ job: keyof typeof jobs; request: never }>) => {
    ports[0]!.postMessage(await attempt<unknown>(() => jobs[data.job](data.request)))
  },
)
