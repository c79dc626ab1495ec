// The command line's host in Node. The command itself is Rust, and comes with the module of the tools.

import { closeSync, openSync, readSync, writeSync } from 'node:fs'
import { host } from '#host'
import type * as Module from '../generated/tools-exports.js'
import { DISK } from './disk.js'
import { IMPORTS } from './engine.js'

interface Request {
  text: Uint8Array
  path: string
  limit: number
}

/** One operation for each method of the `Host` trait. `bindings-js/src/command.rs` asks for them by name. */
export type Operations = Record<string, (request: Request) => Uint8Array | void>

const SYSTEM: Operations = {
  readStdin: ({ limit }) => read(0, limit),
  readFile({ path, limit }) {
    const file = openSync(path, 'r')
    try {
      return read(file, limit)
    } finally {
      closeSync(file)
    }
  },
  writeStdout: ({ text }) => write(1, text),
  writeStderr: ({ text }) => write(2, text),
}

let module: WebAssembly.Module | undefined

/** Runs the command in an instance of its own, and returns the exit code. */
export function runCommand(args: readonly string[], overrides?: Operations): number {
  const operations: Operations = {
    ...SYSTEM,
    ...DISK,
    ...overrides,
    arguments: () => Buffer.from(args.map((word) => `${word}\0`).join('')),
  }
  let answer: Uint8Array
  function perform(address: number): number {
    const { buffer } = exports.memory
    const numbers = new Uint32Array(buffer, address >>> 0, 7)
    const part = (index: number): Buffer => Buffer.from(buffer, numbers[index]!, numbers[index + 1]!)
    try {
      const request = { text: part(2), path: part(4).toString(), limit: numbers[6]! }
      answer = operations[part(0).toString()]!(request) ?? new Uint8Array()
      return answer.length
    } catch (error) {
      // Node's messages start with their code.
      answer = Buffer.from((error as Error).message)
      return ~answer.length
    }
  }
  const collect = (address: number): void => new Uint8Array(exports.memory.buffer).set(answer, address >>> 0)
  module ??= host.compile('trueup-tools.wasm')
  const exports = new WebAssembly.Instance(module, { ...IMPORTS, host: { perform, collect } })
    .exports as typeof Module
  return exports.run_command()
}

function read(file: number, limit: number): Uint8Array {
  const blocks: Uint8Array[] = []
  const block = Buffer.allocUnsafe(1 << 16)
  for (let left = limit; left > 0;) {
    const length = patiently(() => readSync(file, block, 0, Math.min(left, block.length), null))
    if (length === 0) break
    blocks.push(Buffer.from(block.subarray(0, length)))
    left -= length
  }
  return Buffer.concat(blocks)
}

function write(file: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += patiently(() => writeSync(file, bytes, done))
}

/** A pipe that was inherited may be in non-blocking mode. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
    }
  }
}
