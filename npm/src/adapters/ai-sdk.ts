// `trueup/ai-sdk`: for Vercel's AI SDK.

export { createToolCallRepair } from './ai-sdk/hook.js'
export { trueupMiddleware } from './ai-sdk/middleware.js'
export { recoveredObject } from './ai-sdk/output.js'
export type { MiddlewareOptions, Report } from './ai-sdk/step.js'
export type { CallRepairOptions } from './common.js'
