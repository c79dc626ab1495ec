import { createRequire } from 'node:module'
import type { Host } from '../host.js'

// Importing node:fs would load its streams and promises too, and so slow the first call.
const { readFileSync } = createRequire(import.meta.url)('node:fs') as typeof import('node:fs')

/** The methods behind `write` and `toString`, whose own checks cost as much as a short text does. */
interface RawBuffer {
  utf8Write(text: string, at: number, capacity: number): number
  latin1Slice(start: number, end: number): string
  ucs2Slice(start: number, end: number): string
}

export const host: Host = {
  compile: (name) => new WebAssembly.Module(readFileSync(new URL(name, import.meta.url))),
  utf8Length: (text) => Buffer.byteLength(text),
  textView(memory) {
    const buffer = Buffer.from(memory) as Buffer & RawBuffer
    return {
      writeUtf8: (text, at, capacity) => buffer.utf8Write(text, at, capacity),
      readAscii: (start, end) => buffer.latin1Slice(start, end),
      readUtf16: (start, end) => buffer.ucs2Slice(start, end),
    }
  },
}
