// `trueup serve`

import { parseArgs } from 'node:util'
import { serve } from './node.js'
import { readSettings } from './settings.js'

const HELP = `Serve repair over HTTP, with MCP at /mcp and the playground at /.

Usage: trueup serve [--port N] [--host H]

  --port N  8787 unless given. 0 picks a free one.
  --host H  127.0.0.1 unless given.

Settings come from the environment: FREE_DAILY_LIMIT (100, or off), MAX_BODY_BYTES, ALLOWED_HOSTS,
ALLOWED_ORIGINS, TRUSTED_PROXIES, and those of the model fallback and of payment. See docs/service.md.`

/** Resolves to the exit code once the service has started. It runs until SIGINT or SIGTERM. */
export async function main(args: string[]): Promise<number> {
  try {
    const { values } = parseArgs({
      args,
      options: { port: { type: 'string' }, host: { type: 'string' }, help: { type: 'boolean', short: 'h' } },
    })
    if (values.help) {
      console.log(HELP)
      return 0
    }
    if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) < 1 << 16))
      throw new Error(`--port must be a number from 0 to 65535, not ${JSON.stringify(values.port)}`)
    // An empty host would mean every interface.
    const service = await serve({
      port: values.port ? Number(values.port) : undefined,
      host: values.host || undefined,
    })
    const stop = (): void => {
      // With no listener left, a second signal ends the process at once.
      process.off('SIGINT', stop).off('SIGTERM', stop)
      void service.close()
    }
    process.on('SIGINT', stop).on('SIGTERM', stop)
    const { fallback } = readSettings(process.env)
    console.log(
      `trueup is serving ${service.url}; the model fallback is ${fallback ? (fallback.till ? 'paid' : 'free') : 'off'}`,
    )
    return 0
  } catch (error) {
    console.error(`trueup serve: ${(error as Error).message}`)
    return 1
  }
}
