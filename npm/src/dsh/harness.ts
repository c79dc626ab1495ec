// The parts of DeepSeek Harness that the plugin touches. They are declared here and not imported, since a
// second copy of dsh's packages in a profile breaks it.

export interface TextBlock {
  type: 'text'
  text: string
}

export interface CallBlock {
  type: 'tool-call'
  id: string
  name: string
  arguments: string
}

export type Block =
  | TextBlock
  | CallBlock
  | { type: 'reasoning'; text: string }
  | { type: 'tool-result'; content: Block[] }
  | { type: 'image' }

export interface Finish {
  type: 'finish'
  reason: { kind: 'stop' | 'tool-calls' | 'max-tokens' | 'error' | 'aborted'; failure?: { code: string } }
  /** What the adapter needs to send the reply back, with one entry for each block. */
  replayState?: unknown
}

export type Chunk =
  | { type: 'block-start'; index: number; blockType: Block['type'] }
  | { type: 'text-delta'; index: number; text: string }
  | { type: 'reasoning-delta'; index: number; text: string }
  | { type: 'tool-call-delta'; index: number; id: string; name?: string; argumentsDelta: string }
  | { type: 'block-end'; index: number; block: Block }
  | { type: 'usage' }
  | Finish

export interface Message {
  id: string
  /** A tool's result is a message of the user's. */
  role: 'system' | 'user' | 'assistant'
  content: Block[]
}

export interface ToolSchema {
  name: string
  description: string
  parameters: Record<string, unknown>
}

export interface ModelRequest {
  messages: readonly Message[]
  tools?: readonly ToolSchema[]
  sessionId?: string
  /** Set where the reply is no step of the conversation, such as a title. */
  purpose?: string
}

export interface Session {
  id: string
  header: { cwd?: string }
}

export interface Execution {
  callId: string
  name: string
  /** Any JSON value, or the model's text where that did not parse. */
  arguments: unknown
  signal: AbortSignal
  agent?: { session: Session }
}

export type Gate = { kind: 'allow' } | { kind: 'deny' | 'ask'; reason: string }

export type Review =
  { kind: 'accept'; content?: Block[]; value?: unknown } | { kind: 'block'; feedback: Block[] }

export interface FileDiff {
  path: string
  oldText: string
  newText: string
}

export type Card =
  | {
      card: 'generic'
      title: string
      kind: 'read' | 'other'
      rawInput: unknown
      locations: { path: string }[]
    }
  | { card: 'diff'; title: string; diffs: FileDiff[] }

export interface ToolDefinition extends ToolSchema {
  execute(args: unknown, execution: Execution): Promise<unknown>
  output: {
    schema: unknown
    render(args: unknown, value: unknown): TextBlock[]
    presentationMeta?(args: unknown): FileDiff | null
  }
  isConcurrencySafe(): boolean
  presentCall(args: unknown): Card
  presentResult?(args: unknown, result: { isError: boolean; meta?: FileDiff | null }): Card | undefined
}

interface Services {
  fs: {
    resolve(path: string, options: { cwd: string | undefined; signal: AbortSignal }): Promise<object>
    readBytes(target: object, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>
  }
  loader: { await(): Promise<unknown> }
  sandboxPolicy: { resolve(scope: { session: Session | undefined }): { workspaceRoot?: string } }
}

interface Events {
  'llm/stream'(request: ModelRequest, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>
  'tools/pre-execute'(execution: Execution, next: () => Promise<Gate>): Promise<Gate>
  'tools/post-execute'(
    execution: Execution,
    result: { content: Block[] },
    next: () => Promise<Review>,
  ): Promise<Review>
}

export interface Context {
  tools: { register(definition: ToolDefinition): unknown }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): unknown
}

/** Goes to stderr, since dsh shows its own logger's lines nowhere. */
export function log(message: string): void {
  console.warn(`[trueup] ${message}`)
}
