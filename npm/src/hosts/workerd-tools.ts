// `trueup/tools` on Workers.

import tools from '../trueup-tools.wasm'
import { modules } from './workerd.js'

export * from '../tools.js'

modules.set('trueup-tools.wasm', tools)
