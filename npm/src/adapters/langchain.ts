// `trueup/langchain`: for LangChain.js.

export type { CallRepairOptions } from './common.js'
export { type MessageRepairOptions, repairToolCalls, trueupMiddleware } from './langchain/calls.js'
export { type ParserOptions, TrueupOutputParser } from './langchain/parser.js'
