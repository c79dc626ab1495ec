// What the API needs from a JavaScript runtime. `#host` in package.json picks one from hosts/.

export interface Host {
  /** Compiles one of the package's modules, such as `trueup.wasm`. */
  compile(name: string): WebAssembly.Module
  utf8Length(text: string): number
  textView(memory: ArrayBuffer): TextView
}

/** Moves text in and out of a module's memory. Addresses are in bytes. */
export interface TextView {
  /** Returns the number of bytes written. */
  writeUtf8(text: string, at: number, capacity: number): number
  readAscii(start: number, end: number): string
  readUtf16(start: number, end: number): string
}
