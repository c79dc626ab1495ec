// Repair of every tool's calls. They are mended in the model's stream, before dsh logs, checks or runs them,
// and what was decided there is carried to each call's execution.

import { Catalog } from './catalog.js'
import type { RepairMode } from './config.js'
import { type Chunk, type Context, type Execution, type TextBlock, log } from './harness.js'
import { type Editor, relay } from './relay.js'
import { type Listener, ReplyEditor } from './reply.js'
import { UNREADABLE, type Verdict } from './verdicts.js'

type Ruling = Omit<Verdict, 'block'>

export function installRepair(
  ctx: Context,
  mode: Exclude<RepairMode, 'off'>,
  readOnlyTools: ReadonlySet<string>,
): void {
  const catalog = new Catalog(readOnlyTools)
  /** For the calls that were not correct, until each has its result. */
  const rulings = new Map<string, Ruling>()
  const keyOf = ({ agent, callId }: Execution): string => `${agent?.session.id} ${callId}`

  ctx.on('llm/stream', ({ purpose, tools, messages, sessionId }, next) => {
    if (purpose || !tools?.length) return next()

    const record = (callId: string, ruling: Ruling): void => {
      // Some providers use the same ids in every reply.
      if (ruling.note || ruling.refusal) rulings.set(`${sessionId} ${callId}`, ruling)
      else if (rulings.size > 0) rulings.delete(`${sessionId} ${callId}`)
    }
    const enforce: Listener = ({ block, ...ruling }) => record(block.id, ruling)
    const report: Listener = ({ block, note, refusal }, original) => {
      const finding = refusal ? `Refused: ${refusal}.` : note
      const line = finding && `Left as written. With repair on: ${finding}`
      if (line) log(`${block.name}: ${line}`)
      if (original) record(original.id, line ? { note: line } : {})
    }
    const editor = new ReplyEditor(messages, tools, catalog, mode === 'report' ? report : enforce)
    return relay(next(), mode === 'report' ? watching(editor) : editor, (error) =>
      log(`repair failed, so this reply goes on as it is: ${error}`),
    )
  })

  // First in line, so that no other listener can allow a refused call.
  ctx.on(
    'tools/pre-execute',
    async (execution, next) => {
      const { refusal, note } = rulings.get(keyOf(execution)) ?? {}
      if (refusal) return { kind: 'deny', reason: refusal }
      if (UNREADABLE in Object(execution.arguments)) {
        return { kind: 'deny', reason: `${UNREADABLE} marks a refused call; send the tool's own arguments` }
      }
      const gate = await next()
      const asks = mode === 'ask' && gate.kind === 'allow' && !readOnlyTools.has(execution.name)
      return asks && note ? { kind: 'ask', reason: note } : gate
    },
    { prepend: true },
  )

  ctx.on(
    'tools/post-execute',
    async (execution, result, next) => {
      const note = rulings.get(keyOf(execution))?.note
      rulings.delete(keyOf(execution))
      const review = await next()
      // A review cannot give both a new value and new content.
      if (!note || 'value' in review) return review
      const line: TextBlock = { type: 'text', text: `\n[trueup] ${note}` }
      if (review.kind === 'block') return { ...review, feedback: [...review.feedback, line] }
      return { ...review, content: [...(review.content ?? result.content), line] }
    },
    { prepend: true },
  )
}

/** Lets `editor` see every chunk, and change none. */
function watching(editor: Editor<Chunk>): Editor<Chunk> {
  return { take: (chunk) => void editor.take(chunk), surrender: () => [] }
}
