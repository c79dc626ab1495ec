// The page's state as a link. It goes in the fragment, which a browser sends to no server.

/** A link is anyone's to write, and a short one can unpack to a great deal. */
const MAX_STATE_BYTES = 4 << 20
/** Longer links do not survive chat programs. */
const MAX_LINK_UNITS = 32_000

/** What a view shows. When it comes from a link, any member may be missing or of any type. */
export type State = Record<string, unknown>

export interface View {
  save(): State
  /** Without a state, the view starts with its first example. */
  load(state?: State): void
}

export function textIn(state: State, name: string): string {
  return typeof state[name] === 'string' ? state[name] : ''
}

/** Undefined where the state is too large for a link. */
export async function pack(state: State): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(state)])
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer()
  if (json.size > MAX_STATE_BYTES || (bytes.byteLength * 4) / 3 > MAX_LINK_UNITS) return undefined
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)))
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
}

/** Throws where the link is damaged. */
export async function unpack(packed: string): Promise<State> {
  const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'))
  const bytes = Uint8Array.from(binary, (unit) => unit.charCodeAt(0))
  let size = 0
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_STATE_BYTES) throw new RangeError('the link holds too much')
      output.enqueue(chunk)
    },
  })
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))
  return Object(await new Response(stream.pipeThrough(bounded)).json())
}
