import Ajv from 'ajv/dist/2020.js'
import { buildSync } from 'esbuild'
import { jsonrepair } from 'jsonrepair'

// jaison is published only as TypeScript.
const bundle = buildSync({
  entryPoints: ['jaison'],
  absWorkingDir: import.meta.dirname,
  bundle: true,
  format: 'esm',
  write: false,
})
const { jaison } = await import(`data:text/javascript,${encodeURIComponent(bundle.outputFiles[0].text)}`)

export const ajv = new Ajv()

/** A function from a parsed value to itself if a warm Ajv accepts it. */
export function checker(schema) {
  const accepts = ajv.compile(schema)
  return (value) => (accepts(value) ? value : undefined)
}

export function repairers({ text, schema }) {
  const checked = checker(schema)
  return {
    'jsonrepair + Ajv': () => checked(JSON.parse(jsonrepair(text))),
    'jaison + Ajv': () => checked(jaison(text)),
  }
}
