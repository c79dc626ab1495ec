// Asks a freshly built module about itself.

import { readFileSync } from 'node:fs'

/** The module that wasm-bindgen left in `folder`, as a function from an export's name to its reply's text. */
export function loadModule(folder) {
  const module = new WebAssembly.Module(readFileSync(`${folder}/trueup_js_bg.wasm`))
  const imports = {}
  for (const { module: from, name } of WebAssembly.Module.imports(module))
    (imports[from] ??= {})[name] = () => {}
  const { exports } = new WebAssembly.Instance(module, imports)
  return (name) => {
    const reply = exports[name]()
    const [, start, units, width] = new Uint32Array(exports.memory.buffer, reply, 4)
    return Buffer.from(exports.memory.buffer, start, units * width).toString(
      width === 1 ? 'latin1' : 'utf16le',
    )
  }
}
