// The plugin's row of a dsh profile.

import { type OptionRules, checkOptions, oneOf } from '../arguments.js'
import { Toolbox, type ToolboxConfig } from '../toolbox.js'

const REPAIR_MODES = ['on', 'ask', 'report', 'off'] as const
export type RepairMode = (typeof REPAIR_MODES)[number]

/** dsh's own tools that change nothing. */
const READ_ONLY_TOOLS = [
  'get_goal',
  'glob',
  'grep',
  'job_list',
  'job_output',
  'list_agents',
  'read',
  'read_image',
  'skill',
  'web_search',
]

interface RepairConfig {
  /** `ask` needs approval for a repaired call that can change things, and `report` changes no call. */
  repair?: RepairMode | boolean | undefined
  /** The tools whose calls may get a spelling mended. It replaces the preset of dsh's own. */
  readOnlyTools?: readonly string[] | undefined
}

export type PluginConfig = RepairConfig & ToolboxConfig

const OPTIONS: OptionRules<RepairConfig> = {
  repair: oneOf([...REPAIR_MODES, true, false]),
  readOnlyTools: [
    'a list of tool names',
    (value) => Array.isArray(value) && value.every((name) => typeof name === 'string'),
  ],
}

export interface Settings {
  mode: RepairMode
  readOnlyTools: Set<string>
  toolbox: Toolbox
}

export function readConfig(config: PluginConfig | null | undefined): Settings {
  const { repair = 'on', readOnlyTools = READ_ONLY_TOOLS, ...toolboxConfig } = config ?? {}
  checkOptions<RepairConfig>({ repair, readOnlyTools }, OPTIONS)
  return {
    mode: repair === true ? 'on' : repair || 'off',
    readOnlyTools: new Set(readOnlyTools),
    toolbox: new Toolbox(toolboxConfig),
  }
}

type Checked = { value: PluginConfig } | { issues: { message: string }[] }

/** A Standard Schema, by which dsh checks the row before it starts the plugin. */
export const Config = {
  '~standard': {
    version: 1,
    vendor: 'trueup',
    validate(input: unknown): Checked {
      const value = (input ?? {}) as PluginConfig
      try {
        readConfig(value)
        return { value }
      } catch (error) {
        return { issues: [{ message: (error as Error).message }] }
      }
    },
  },
} as const
