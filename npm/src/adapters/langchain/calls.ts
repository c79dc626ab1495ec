import { AIMessage, type AIMessageChunk, type InvalidToolCall, type ToolCall } from '@langchain/core/messages'
import { convertToOpenAITool } from '@langchain/core/utils/function_calling'
import { type RepairOptions, recover, repairToolCall } from 'trueup'
import { type CallRepairOptions, declareTool } from '../common.js'

export interface MessageRepairOptions extends CallRepairOptions {
  /** What was given to `bindTools`. */
  tools: readonly object[]
}

type Call = ToolCall | InvalidToolCall

/**
 * A copy of the message, with each of its `invalid_tool_calls` that can be mended among its `tool_calls`.
 * The others keep their place, and get an `error` that says why. Calls that did parse are fitted to their
 * schemas too.
 */
export function repairToolCalls(
  message: AIMessage | AIMessageChunk,
  options: MessageRepairOptions,
): AIMessage {
  const { response_metadata: metadata } = message
  const isCut = [metadata['finish_reason'], metadata['stop_reason']].some(
    (reason) => reason === 'length' || reason === 'max_tokens',
  )
  const setting: RepairOptions = {
    tools: options.tools.flatMap((tool) => declarationsOf(tool, options)),
    effort: options.effort,
    stop: isCut ? 'length' : undefined,
  }
  const written = writtenCalls(message)
  const position = (call: Call): number => written.findIndex(({ id }) => id === call.id)
  const calls = [...(message.tool_calls ?? []), ...(message.invalid_tool_calls ?? [])]
    .sort((one, other) => position(one) - position(other))
    .map((call) => repairCall(call, call.id && written[position(call)]?.args, setting))

  const { id, name, content, usage_metadata, additional_kwargs } = message
  const repaired = new AIMessage({
    ...(id !== undefined && { id }),
    ...(name !== undefined && { name }),
    content: typeof content === 'string' ? content : content.map((block) => blockAfter(block, calls)),
    response_metadata: metadata,
    tool_calls: calls.filter((call) => isParsed(call)),
    invalid_tool_calls: calls.filter((call): call is InvalidToolCall => !isParsed(call)),
  })
  // Given the raw calls and no valid one, the constructor would warn of an outdated integration.
  return Object.assign(repaired, { usage_metadata, additional_kwargs })
}

/** Middleware for `createAgent` that puts every reply through {@link repairToolCalls}. */
export function trueupMiddleware(options: CallRepairOptions = {}) {
  return {
    name: 'trueup',
    async wrapModelCall<Request extends { tools: readonly object[] }>(
      request: Request,
      handler: (request: Request) => AIMessage | Promise<AIMessage>,
    ): Promise<AIMessage> {
      const reply = await handler(request)
      // Structured output comes back as an update of the agent's state.
      return AIMessage.isInstance(reply)
        ? repairToolCalls(reply, { ...options, tools: request.tools })
        : reply
    },
  }
}

/** None for a provider's own tool, which has no schema. */
function declarationsOf(tool: object, options: CallRepairOptions): object[] {
  const converted = convertToOpenAITool(tool)
  const { name, parameters, input_schema } = (converted.function ?? converted) as unknown as Record<
    string,
    unknown
  >
  const schema = parameters ?? input_schema
  return typeof name === 'string' && schema ? [declareTool(name, schema, options)] : []
}

/** The calls in the model's order and words, where the message still has those. */
function writtenCalls(
  message: AIMessage | AIMessageChunk,
): { id?: string | undefined; args?: string | undefined }[] {
  if ('tool_call_chunks' in message && message.tool_call_chunks?.length) return message.tool_call_chunks
  return (message.additional_kwargs.tool_calls ?? []).map(({ id, function: call }) => ({
    id,
    args: call?.arguments,
  }))
}

function repairCall(call: Call, written: string | undefined, setting: RepairOptions): Call {
  const { id, name = '' } = call
  const identity = { name, ...(id !== undefined && { id }) }
  // LangChain parses a streamed call as far as it can, so only the written text shows that it is cut off.
  const args = isParsed(call) ? written || call.args : (call.args ?? '')
  const refusal = (error: string): Call => ({
    ...identity,
    type: 'invalid_tool_call',
    args: String(args),
    error,
  })
  const repair = repairToolCall({ name, arguments: args }, setting)
  const wasWhole = isParsed(call) && (typeof args !== 'string' || isJson(args))
  // The agent tells the model what is wrong with a call that parsed, and knows tools that are not declared here.
  if (repair.status === 'rejected') {
    const isForeign = isParsed(call) && repair.reason === 'unknown_tool'
    return wasWhole || isForeign ? call : refusal(repair.message)
  }
  if (wasWhole && repair.repairs.length === 0) return call
  if (holdsBigInteger(repair.arguments)) {
    return wasWhole ? call : refusal('an integer is too large for a JavaScript number')
  }
  return { ...identity, type: 'tool_call', name: repair.name, args: repair.arguments }
}

function isParsed(call: Call): call is ToolCall {
  return typeof call.args === 'object'
}

function isJson(text: string): boolean {
  return recover(text, { effort: 'exact' }).status === 'resolved'
}

/** LangChain cannot write one back into the conversation. */
function holdsBigInteger(value: unknown): boolean {
  return typeof value === 'bigint' || (Object(value) === value && Object.values(value!).some(holdsBigInteger))
}

/** Standard content blocks repeat the calls, and must agree with them. */
function blockAfter<Block extends { type: string; id?: unknown }>(block: Block, calls: Call[]): Block {
  if (block.type !== 'tool_call' && block.type !== 'invalid_tool_call') return block
  return (calls.find(({ id }) => id !== undefined && id === block.id) as Block | undefined) ?? block
}
