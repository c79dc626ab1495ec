// Watches the package's WebAssembly memory. Import it before the package's first call.

let latest
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args)
    latest = instance.exports.memory
    return instance
  },
})

/** The size of the newest instance's memory, which never shrinks. */
export const wasmBytes = () => latest.buffer.byteLength
