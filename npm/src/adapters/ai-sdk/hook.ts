import type { ToolCallRepairFunction, ToolSet } from 'ai'
import { repairToolCall } from 'trueup'
import { type CallRepairOptions, declareTool } from '../common.js'

/** The SDK's tool-call repair hook. A call that it cannot mend keeps its error, which the model is shown. */
export function createToolCallRepair<Tools extends ToolSet>(
  options: CallRepairOptions = {},
): ToolCallRepairFunction<Tools> {
  return async ({ toolCall, tools: offered, inputSchema }) => {
    if (toolCall.providerExecuted) return null
    const tools = await Promise.all(
      Object.keys(offered).map(async (toolName) =>
        declareTool(toolName, await inputSchema({ toolName }), options),
      ),
    )
    const call = { name: toolCall.toolName, arguments: toolCall.input }
    const repair = repairToolCall(call, { tools, effort: options.effort })
    return repair.status === 'resolved' ? { ...toolCall, toolName: repair.name, input: repair.json } : null
  }
}
