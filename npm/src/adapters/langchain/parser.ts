import type { BaseMessage } from '@langchain/core/messages'
import { BaseOutputParser, OutputParserException } from '@langchain/core/output_parsers'
import {
  type CompiledSchema,
  type Effort,
  type JsonSchema,
  type StandardSchema,
  compileSchema,
  recover,
} from 'trueup'
import { isObject } from '../../arguments.js'
import { exportJsonSchema, isStandardSchema } from '../../standard-schema.js'
import { explain } from '../common.js'

export interface ParserOptions<T> {
  /** What the value must fit. A compiled schema will not do, since the model is shown this one. */
  schema?: StandardSchema<T> | JsonSchema | undefined
  /** `standard` unless given. */
  effort?: Effort | undefined
}

/** Gives the value that a reply was meant to hold, or throws with a reason that can go back to the model. */
export class TrueupOutputParser<T = unknown> extends BaseOutputParser<T> {
  static override lc_name(): string {
    return 'TrueupOutputParser'
  }

  lc_namespace = ['trueup', 'output_parsers']
  readonly #options: ParserOptions<T>
  readonly #schema: CompiledSchema<T> | undefined

  constructor(options: ParserOptions<T> = {}) {
    super()
    this.#options = options
    this.#schema = options.schema === undefined ? undefined : compileSchema<T>(options.schema)
  }

  async parse(text: string): Promise<T> {
    const recovery = recover<T>(text, { schema: this.#schema, effort: this.#options.effort })
    if (recovery.status === 'resolved') return recovery.value
    const reason = explain(recovery)
    throw Object.assign(new OutputParserException(reason, text, reason, true), { cause: recovery })
  }

  getFormatInstructions(): string {
    const { schema = true } = this.#options
    const exported = isObject(schema) && isStandardSchema(schema) ? exportJsonSchema(schema) : schema
    if (exported === true) return 'Answer with JSON only.'
    const text = typeof exported === 'string' ? exported : JSON.stringify(exported)
    return `Answer with JSON only. It must fit this JSON Schema:\n${text}`
  }

  /** The default would hand over a list of content blocks as JSON, which would then pass for the answer. */
  protected override _baseMessageToString(message: BaseMessage): string {
    return message.text
  }
}
