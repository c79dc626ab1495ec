// A text area with marks behind its text.

import type { Span } from 'trueup'
import { counted, h } from './dom.js'

/** A browser takes seconds to lay out a long text area, so a longer text is held aside and only begun. */
const EDITABLE_UNITS = 50_000
const PREVIEW_UNITS = 5000

export interface Mark extends Span {
  tone: 'repair' | 'loss' | 'aside' | 'call' | 'fault' | 'unsent'
  /** Marks of one group light up together. */
  group: string
}

/** Where marks overlap, the later tone shows. */
const TONES: Mark['tone'][] = ['aside', 'call', 'repair', 'loss', 'fault', 'unsent']

export class Editor {
  readonly element: HTMLElement
  readonly #area: HTMLTextAreaElement
  readonly #backdrop = h('div.backdrop', { ariaHidden: 'true' })
  readonly #size = h('span')
  readonly #onInput: () => void
  #text = ''
  /** What the text area shows of the text. */
  #shown = ''

  constructor(label: string, placeholder: string, onInput: () => void) {
    this.#onInput = onInput
    this.#area = h('textarea', {
      ariaLabel: label,
      placeholder,
      spellcheck: false,
      autocapitalize: 'off',
      oninput: () => this.#edit(this.#area.value),
      onpaste: (event) => this.#paste(event),
    })
    const clear = (): void => {
      this.#edit('')
      this.#area.focus()
    }
    this.element = h(
      'div.editor',
      {},
      h('div.scroller', {}, h('div.layers', {}, this.#backdrop, this.#area)),
      h('p.held', {}, this.#size, h('button.button', { onclick: clear }, 'Clear')),
    )
  }

  get text(): string {
    return this.#text
  }

  set text(text: string) {
    const isHeld = text.length > EDITABLE_UNITS
    // A text area has no carriage returns, and the marks must count as it does.
    this.#text = isHeld ? text : text.replace(/\r\n?/g, '\n')
    this.#shown = isHeld ? text.slice(0, PREVIEW_UNITS) : this.#text
    if (this.#area.value !== this.#shown) this.#area.value = this.#shown
    this.#area.readOnly = isHeld
    this.element.classList.toggle('is-held', isHeld)
    this.#size.textContent = `Showing the start of ${counted(text.length, 'character')}. All of them are used.`
    this.mark([])
  }

  mark(marks: Mark[]): void {
    const text = this.#shown
    const visible = marks.filter(({ start }) => start <= text.length)
    visible.sort((one, other) => TONES.indexOf(other.tone) - TONES.indexOf(one.tone))
    const edges = new Set([
      0,
      text.length,
      ...visible.flatMap(({ start, end }) => [start, Math.min(end, text.length)]),
    ])
    const cuts = [...edges].sort((one, other) => one - other)
    const pieces = cuts.flatMap((at, index) => {
      const added = visible.filter(({ start, end }) => start === at && end === at)
      const covering = visible.filter(({ start, end }) => start <= at && at < end)
      const part = text.slice(at, cuts[index + 1] ?? at)
      return [
        ...(added.length > 0 ? [marked(added, '')] : []),
        covering.length > 0 && part ? marked(covering, part) : part,
      ]
    })
    // A last line break takes no room unless something follows it.
    this.#backdrop.replaceChildren(...pieces, '\n')
  }

  light(group: string | undefined): void {
    for (const mark of this.#backdrop.querySelectorAll('mark')) {
      mark.classList.toggle(
        'is-lit',
        group !== undefined && mark.dataset['groups']!.split(' ').includes(group),
      )
    }
  }

  reveal({ start, end }: Span): void {
    // A text area scrolls to its caret as it gains focus, but not to a selection.
    this.#area.setSelectionRange(start, start)
    this.#area.focus()
    this.#area.setSelectionRange(start, end)
  }

  #paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData('text/plain') ?? ''
    const { value, selectionStart, selectionEnd, readOnly } = this.#area
    const text = readOnly ? pasted : value.slice(0, selectionStart) + pasted + value.slice(selectionEnd)
    if (!readOnly && text.length <= EDITABLE_UNITS) return
    event.preventDefault()
    this.#edit(text)
  }

  #edit(text: string): void {
    this.text = text
    this.#onInput()
  }
}

function marked(marks: Mark[], text: string): HTMLElement {
  const element = h(`mark.${marks[0]!.tone}${text ? '' : '.added'}`, {}, text)
  element.dataset['groups'] = marks.map(({ group }) => group).join(' ')
  return element
}
