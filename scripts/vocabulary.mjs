// Prints the core's error codes, rules, efforts and dialects as TypeScript, so that only Rust lists them.

import { loadModule } from './module.mjs'

const lines = loadModule(process.argv[2])('vocabulary').split('\n')
const [codes, rules, descriptions, efforts, dialects] = lines.map((line) =>
  line.split('\t').map((name) => JSON.stringify(name)),
)

console.log(`export type CoreErrorCode = ${codes.join(' | ')}`)
console.log(`export const RULES = [${rules.join(', ')}] as const`)
console.log(`export const RULE_DESCRIPTIONS: readonly string[] = [${descriptions.join(', ')}]`)
console.log(`export const EFFORTS = [${efforts.join(', ')}] as const`)
console.log(`export type DialectId = ${dialects.join(' | ')}`)
