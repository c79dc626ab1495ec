import { type ToolDeclaration, type ToolName, listTools } from '../tools.js'

let declarations: Promise<ToolDeclaration[]> | undefined

/** A tool of the registry, without its file arguments. */
export async function declarationOf(name: ToolName): Promise<ToolDeclaration> {
  return (await (declarations ??= listTools())).find((tool) => tool.name === name)!
}
