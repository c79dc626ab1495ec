import type { CoreErrorCode } from '../generated/vocabulary.js'

/** `ENGINE_FAILURE` means that WebAssembly ran out of memory or stack. The rest come from the core. */
export type ErrorCode = CoreErrorCode | 'ENGINE_FAILURE'

/** Misuse: a bad schema, a bad option or a passed limit. The next call works. */
export class TrueupError extends Error {
  override readonly name = 'TrueupError'
  /** Stable, and the same on every host. */
  readonly code: ErrorCode
  /** The size of what was too large, and its limit. */
  declare readonly actualBytes?: number
  declare readonly limitBytes?: number
  /** The option concerned. */
  declare readonly option?: string
  /** Where a text is malformed. `position` counts UTF-16 units from 0. */
  declare readonly position?: number
  declare readonly line?: number
  declare readonly column?: number

  constructor(code: ErrorCode, message: string, fields?: Record<string, unknown>) {
    super(message)
    this.code = code
    Object.assign(this, fields)
  }
}
