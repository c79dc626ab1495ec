// What browsers and Workers share: text moves through the web's encoders.

import type { Host } from '../host.js'

const encoder = new TextEncoder()
const utf8 = new TextDecoder()
const utf16 = new TextDecoder('utf-16le', { ignoreBOM: true })

export function webHost(compile: Host['compile']): Host {
  return {
    compile,
    utf8Length: (text) => encoder.encode(text).length,
    textView(memory) {
      const bytes = new Uint8Array(memory)
      return {
        writeUtf8: (text, at, capacity) =>
          encoder.encodeInto(text, bytes.subarray(at, at + capacity)).written,
        readAscii: (start, end) => utf8.decode(bytes.subarray(start, end)),
        readUtf16: (start, end) => utf16.decode(bytes.subarray(start, end)),
      }
    },
  }
}
