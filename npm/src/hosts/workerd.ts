// Workers cannot compile WebAssembly. Importing a `.wasm` file gives them the compiled module.

import recovery from '../trueup.wasm'
import { webHost } from './web.js'

/** The larger module is added by workerd-tools.ts, so a Worker that has no use for it goes without. */
export const modules = new Map([['trueup.wasm', recovery]])

export const host = webHost((name) => modules.get(name)!)
