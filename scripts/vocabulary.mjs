// Prints the core's error codes, rules, efforts and dialects as TypeScript, so that only Rust lists them.

import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

const folder = process.argv[2]
const { initSync } = await import(pathToFileURL(`${folder}/trueup_js.js`))
const exports = initSync({ module: readFileSync(`${folder}/trueup_js_bg.wasm`) })
const reply = exports.vocabulary()
const [, start, length] = new Uint32Array(exports.memory.buffer, reply, 3)
const lines = Buffer.from(exports.memory.buffer, start, length).toString().split('\n')
const [codes, rules, efforts, dialects] = lines.map((line) => line.split(' ').map((name) => `'${name}'`))

console.log(`export type CoreErrorCode = ${codes.join(' | ')}`)
console.log(`export const RULES = [${rules.join(', ')}] as const`)
console.log(`export const EFFORTS = [${efforts.join(', ')}] as const`)
console.log(`export type DialectId = ${dialects.join(' | ')}`)
