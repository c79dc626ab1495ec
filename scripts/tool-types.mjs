// Prints the arguments and the result of every tool as TypeScript, from the schemas in the registry.

import { loadModule } from './module.mjs'

const ask = loadModule(process.argv[2])

const comment = (text) => (text ? `/** ${text.replaceAll('*/', '*\\/')} */\n` : '')

/** The type of the few forms of schema that the registry writes. */
function typeOf(schema, indent) {
  if (schema.enum) return schema.enum.map((member) => JSON.stringify(member)).join(' | ')
  if (schema.oneOf) return schema.oneOf.map((branch) => typeOf(branch, indent)).join(' | ')
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ type }, indent)).join(' | ')
  if (schema.type === 'array') return `Array<${typeOf(schema.items, indent)}>`
  if (schema.type !== 'object') return schema.type?.replace('integer', 'number') ?? 'unknown'
  if (!schema.properties)
    return schema.additionalProperties
      ? `Record<string, ${typeOf(schema.additionalProperties, indent)}>`
      : 'object'
  const members = Object.entries(schema.properties).map(([name, member]) => {
    const about = [member.description, 'default' in member && `@default ${JSON.stringify(member.default)}`]
    const mark = schema.required?.includes(name) ? '' : '?'
    return `${comment(about.filter(Boolean).join(' '))}${indent}  ${name}${mark}: ${typeOf(member, `${indent}  `)}\n`
  })
  return `{\n${members.join('')}${indent}}`
}

const tools = JSON.parse(ask('list_tools'))
const entries = tools.map(
  ({ name, description, inputSchema, outputSchema }) =>
    `${comment(description)}  ${name}: {\n    arguments: ${typeOf(inputSchema, '    ')}\n` +
    `    result: ${typeOf(outputSchema.properties.result, '    ')}\n  }\n`,
)
console.log(`export interface Tools {\n${entries.join('')}}`)
console.log(`export type ToolMeta = ${typeOf(tools[0].outputSchema.properties.meta, '')}`)
console.log(`export type ToolLimit = ${typeOf({ enum: ask('tool_limits').split(' ') })}`)
