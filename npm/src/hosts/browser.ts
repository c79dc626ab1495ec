import { webHost } from './web.js'

const modules = new Map<string, WebAssembly.Module>()

export const host = webHost((name) => modules.get(name)!)

/** A browser cannot read a file synchronously, so each entry in browser/ awaits its module as it is imported. */
export async function preload(name: string, url: URL): Promise<void> {
  try {
    const response = await fetch(url)
    if (!response.ok) throw new Error(`status ${response.status}`)
    // `compileStreaming` would fail wherever a server does not know WebAssembly's media type.
    modules.set(name, await WebAssembly.compile(await response.arrayBuffer()))
  } catch (cause) {
    throw new Error(`trueup could not load dist/${name} from ${url}: ${cause}`, { cause })
  }
}
