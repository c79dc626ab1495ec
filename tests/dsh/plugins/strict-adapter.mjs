// Emulates the ending reported for dsh 0.2: once it has closed a call that is not JSON, the adapter fails,
// with no usage and no replay state.

const FAILURE = { code: 'MALFORMED_RESPONSE', message: 'tool input is invalid JSON' }

export const inject = ['llm']

export function apply(ctx) {
  // The last listener is the one next to the adapter.
  void ctx
    .get('loader')
    .await()
    .then(() => ctx.on('llm/stream', (_, next) => strictly(next())))
}

async function* strictly(chunks) {
  let isMalformed = false
  for await (const chunk of chunks) {
    try {
      if (chunk.block?.type === 'tool-call') JSON.parse(chunk.block.arguments)
    } catch {
      isMalformed = true
    }
    if (!isMalformed || chunk.type === 'block-end') yield chunk
  }
  if (isMalformed) yield { type: 'finish', reason: { kind: 'error', failure: FAILURE } }
}
