// `trueup/dsh`: the plugin for DeepSeek Harness. A default export would hide the named ones from it.

import { type PluginConfig, readConfig } from './config.js'
import { type Context, log } from './harness.js'
import { installRepair } from './repair.js'
import { defineTool } from './tools.js'

export { Config, type PluginConfig, type RepairMode } from './config.js'

export const name = 'trueup'
export const inject = ['tools', 'llm']

export function apply(ctx: Context, config?: PluginConfig): void {
  const { mode, readOnlyTools, toolbox } = readConfig(config)
  if (mode !== 'off') installRepair(ctx, mode, readOnlyTools)

  function registerTools(): void {
    for (const tool of toolbox.tools) {
      try {
        ctx.tools.register(defineTool(ctx, toolbox, tool))
        if (tool.readOnly) readOnlyTools.add(tool.name)
      } catch (error) {
        log(
          `skipped ${tool.name}: ${(error as Error).message}. Set toolPrefix to offer it under another name.`,
        )
      }
    }
  }

  // The second to claim a name fails, and a plugin that fails stops dsh. So the others go first.
  const loading = ctx.get('loader')?.await()
  // dsh itself reports a boot that fails.
  if (loading) loading.then(registerTools, () => {})
  else registerTools()
}
