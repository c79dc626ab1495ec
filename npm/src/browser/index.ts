import { preload } from '../hosts/browser.js'

export * from '../index.js'

// Bundlers copy a file that is named in exactly this form.
await preload('trueup.wasm', new URL('../trueup.wasm', import.meta.url))
