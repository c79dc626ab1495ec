import { preload } from '../hosts/browser.js'

export * from '../tools.js'

await preload('trueup-tools.wasm', new URL('../trueup-tools.wasm', import.meta.url))
