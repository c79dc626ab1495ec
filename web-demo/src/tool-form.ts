// A form made from a tool's input schema.

import { h, select } from './dom.js'
import { Editor } from './editor.js'

interface Property {
  type?: string | string[]
  enum?: unknown[]
  default?: unknown
  description?: string
}

export interface Field {
  element: HTMLElement
  /** Whether the text is the argument's JSON, and not the argument itself. */
  isJson: boolean
  /** Empty where the argument is left out. */
  text: string
}

export interface InputSchema {
  properties?: Record<string, Property>
  required?: string[]
}

export function makeFields(
  { properties = {}, required = [] }: InputSchema,
  onInput: () => void,
): Map<string, Field> {
  return new Map(
    Object.entries(properties).map(([name, property]) => {
      const control = controlFor(name, property, onInput)
      const label = h(
        'span.label',
        {},
        h('code', {}, name),
        required.includes(name) && h('small', {}, 'required'),
      )
      const hint = property.description && h('small', {}, property.description)
      const isWide = control instanceof Editor
      const field = {
        element: h(isWide ? 'div.field.wide' : 'label.field', {}, label, control.element, hint || undefined),
        isJson: property.type !== 'string',
        get text() {
          return control.text
        },
        set text(text) {
          control.text = text
        },
      }
      return [name, field]
    }),
  )
}

function controlFor(name: string, property: Property, onInput: () => void): Pick<Field, 'element' | 'text'> {
  const spell = (value: unknown): string =>
    property.type === 'string' ? String(value) : JSON.stringify(value)
  const fallback = property.default === undefined ? '' : spell(property.default)

  if (property.type === 'boolean' && property.default !== undefined) {
    const element = h('input', { type: 'checkbox', onchange: onInput })
    return {
      element,
      get text() {
        return String(element.checked)
      },
      set text(text) {
        element.checked = (text || fallback) === 'true'
      },
    }
  }

  const choices = (property.type === 'boolean' ? [true, false] : property.enum)?.map(spell)
  const isNumber = property.type === 'integer' || property.type === 'number'
  // A string with no default is a tool's subject, and may be long.
  if (!choices && !isNumber && !(property.type === 'string' && property.default !== undefined))
    return new Editor(name, property.type === 'string' ? '' : fallback || 'JSON', onInput)

  const element = choices
    ? select(fallback ? choices : ['', ...choices], onInput)
    : h('input', { type: 'text', placeholder: fallback, spellcheck: false, oninput: onInput })
  return {
    element,
    get text() {
      return element.value
    },
    set text(text) {
      element.value = text || (choices ? fallback : '')
    },
  }
}
