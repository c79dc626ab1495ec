// `node scripts/component.mjs GUEST COMPONENT` wraps the guest as a component, unless it imports anything.

import { readFileSync, writeFileSync } from 'node:fs'
import { componentNew } from '@bytecodealliance/jco'

const [guest, component] = process.argv.slice(2)
const bytes = readFileSync(guest)
const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes))
if (imports.length > 0) {
  const names = imports.map(({ module, name }) => `${module}.${name}`)
  console.error(`the component must have no imports, but has ${names.join(', ')}`)
  process.exit(1)
}
writeFileSync(component, await componentNew(bytes, []))
