// Prints the core's error codes, rules and efforts as TypeScript, so that they are listed only in Rust.

import { readFileSync } from 'node:fs'

const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(process.argv[2])))
const reply = exports.vocabulary()
const [, start, length] = new Uint32Array(exports.memory.buffer, reply, 3)
const [codes] = Buffer.from(exports.memory.buffer, start, length).toString().split('\n').map((line) => line.split(' '))

console.log(`export type CoreErrorCode = ${codes.map((code) => `'${code}'`).join(' | ')}`)
