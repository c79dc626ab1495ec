// workerd on loopback, through Miniflare.

import { readdirSync } from 'node:fs'
import { extname, join } from 'node:path'
import { Miniflare, convertV4MiniflareOptions } from 'miniflare'

const MODULE_TYPES = { '.js': 'ESModule', '.wasm': 'CompiledWasm' }

/** Runs what Wrangler has bundled into a folder. The options are in the older form, which Wrangler gives. */
export function runBundle(folder, options) {
  const modules = readdirSync(folder)
    .map((name) => ({ type: MODULE_TYPES[extname(name)], path: join(folder, name) }))
    .filter(({ type }) => type)
    .sort((one, other) => other.type.localeCompare(one.type))
  const local = { host: '127.0.0.1', cf: false, modulesRoot: folder, modules, modulesRules: undefined }
  return new Miniflare({
    ...convertV4MiniflareOptions({ ...options, ...local }),
    telemetry: { enabled: false },
  })
}
