// Checks of what callers pass, for those whom no type checker has warned.

import { TrueupError } from './errors.js'

/** For each option, what it must be in words, and the test of that. */
export type OptionRules<Options> = { readonly [Name in keyof Options]-?: OptionRule }
export type OptionRule = readonly [expected: string, allows: (value: unknown) => boolean]

export const BOOLEAN: OptionRule = ['true or false', (value) => typeof value === 'boolean']
export const OBJECT: OptionRule = ['a plain object', isRecord]
/** For an option that is checked where it is used. */
export const ANYTHING: OptionRule = ['', () => true]

export function oneOf(names: readonly unknown[]): OptionRule {
  return [`one of ${names.join(', ')}`, (value) => names.includes(value)]
}

/** Whether a value is an object of properties, and not an array, a Map, a Promise or the like. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false
  return value.constructor === Object || Object.prototype.toString.call(value) === '[object Object]'
}

/** Functions count, since ArkType's schemas are functions. */
export function isObject(value: unknown): value is object {
  return typeof value === 'function' || (typeof value === 'object' && value !== null)
}

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40))
  return Object(value) === value ? Object.prototype.toString.call(value) : String(value)
}

export function checkText(text: unknown): asserts text is string {
  if (typeof text !== 'string')
    throw new TrueupError('INVALID_ARGS', `the text must be a string, not ${describe(text)}`)
}

/** An option that is `undefined` counts as absent. */
export function checkOptions<Options>(options: Options, rules: OptionRules<Options>): void {
  if (!isRecord(options))
    throw new TrueupError('INVALID_ARGS', `options must be an object, not ${describe(options)}`)
  for (const option in options) {
    const rule = rules[option as keyof Options]
    if (!Array.isArray(rule)) {
      const message = `there is no option ${option}; the options are ${Object.keys(rules).join(', ')}`
      throw new TrueupError('UNSUPPORTED_OPTION', message, { option })
    }
    const value = options[option]
    if (value !== undefined && !rule[1](value)) {
      throw new TrueupError('UNSUPPORTED_OPTION', `${option} must be ${rule[0]}, not ${describe(value)}`, {
        option,
      })
    }
  }
}
