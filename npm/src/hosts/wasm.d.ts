// The paths of these imports hold from dist/workerd/, where they are left as written.
declare module '*.wasm' {
  const module: WebAssembly.Module
  export default module
}
