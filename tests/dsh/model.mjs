// A scripted model on loopback that speaks OpenAI's chat protocol. A conversation's prompt names its script.

import { once } from 'node:events'
import { createServer } from 'node:http'

/** Small enough to split every marker. */
const FRAGMENT = /[^]{1,5}/gu

/** A call as a provider splits it out. `args` is a value, or the very text that the model writes. */
export function call(name, args, rest) {
  return { name, text: typeof args === 'string' ? args : JSON.stringify(args), ...rest }
}

/** A reply is `{ reasoning?, text?, calls?, finish? }`. A call's `id` and `later` fragments can be set. */
function* deltasOf({ reasoning = '', text = '', calls = [] }, step) {
  for (const [piece] of reasoning.matchAll(FRAGMENT)) yield { reasoning_content: piece }
  for (const [piece] of text.matchAll(FRAGMENT)) yield { content: piece }
  for (const [index, { name, text, id = `call_${step}_${index}`, later }] of calls.entries()) {
    yield { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }
    for (const [piece] of text.matchAll(FRAGMENT)) {
      yield { tool_calls: [{ index, id: later?.id, function: { name: later?.name, arguments: piece } }] }
    }
  }
}

export async function startModel() {
  const scripts = []
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()))
    // The request for a title has no tools.
    const script = body.tools && scripts[JSON.stringify(body.messages).match(/script #(\d+)/)[1]]
    const step = script ? script.requests.push(body) - 1 : 0
    const reply = script?.replies[step] ?? { text: 'Done.' }
    const send = (choice, usage) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], usage })}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const delta of deltasOf(reply, step)) send({ delta, finish_reason: null })
    const finish = reply.finish ?? (reply.calls ? 'tool_calls' : 'stop')
    send({ delta: {}, finish_reason: finish }, { prompt_tokens: 10, completion_tokens: 10 })
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The model gives these replies in turn, and then says "Done." */
    script(replies) {
      const script = { replies, requests: [], prompt: `Follow script #${scripts.length}.` }
      scripts.push(script)
      return script
    },
  }
}

/** A call in DeepSeek's own markup, as a gateway leaks it. */
export function dsml(name, args) {
  const parameters = Object.entries(args).map(
    ([key, value]) =>
      `<｜DSML｜parameter name="${key}" string="${typeof value === 'string'}">${value}</｜DSML｜parameter>`,
  )
  const invoke = [`<｜DSML｜invoke name="${name}">`, ...parameters, '</｜DSML｜invoke>']
  return ['<｜DSML｜tool_calls>', ...invoke, '</｜DSML｜tool_calls>'].join('\n')
}

export function hermes(name, args) {
  return `<tool_call>\n${JSON.stringify({ name, arguments: args })}\n</tool_call>`
}
