// The parts that results are shown with.

import type { Span } from 'trueup'
import { type Child, copy, counted, fill, h } from './dom.js'
import type { Editor, Mark } from './editor.js'
import type { Explained } from './jobs.js'

export const SHOWN_UNITS = 8000
const LISTED_PATHS = 3
/** The tokens of valid JSON, of which the last may be clipped. An empty container is one token. */
const TOKEN = /"(?:[^"\\]|\\.)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g
/** These rules leave out text that was never part of the value. */
const ASIDE = ['surrounding_text', 'reasoning', 'comment']
/** The place of these is the whole call, which must not hide the repairs inside it. */
const WHOLE_CALL = ['markup', 'tool_name_form', 'tool_name_spelling']

export function textBlock(text: string): HTMLElement {
  return block(text, [text.slice(0, SHOWN_UNITS)])
}

/** Lays JSON out by its tokens, so that every number stays as it is. */
export function jsonBlock(json: string): HTMLElement {
  const tokens = json.slice(0, SHOWN_UNITS).match(TOKEN) ?? []
  let depth = 0
  const lineBreak = (): string => `\n${'  '.repeat(depth)}`
  const parts = tokens.map((token, index) => {
    if (token === '{' || token === '[') depth++
    if (token === '}' || token === ']') depth--
    if ('{[,'.includes(token)) return token + lineBreak()
    if (token === '}' || token === ']') return lineBreak() + token
    if (token === ':') return ': '
    const kind = tokens[index + 1] === ':' ? 'key' : token.startsWith('"') ? 'string' : 'literal'
    return h(`span.${kind}`, {}, token)
  })
  return block(json, parts)
}

function block(whole: string, parts: Child[]): HTMLElement {
  const onclick = (): Promise<void> => copy(whole, 'Copied.', 'The browser refused the clipboard.')
  return h(
    'div.block',
    {},
    h('button.button.copy', { onclick }, 'Copy'),
    h('pre', { tabIndex: 0 }, ...parts),
    whole.length > SHOWN_UNITS &&
      h('p.note', {}, `The start of ${counted(whole.length, 'character')}. Copy gives all of them.`),
  )
}

/** A line that says how things stand, and that a screen reader announces. */
export class Verdict {
  readonly element = h('div.verdict', { role: 'status' })

  show(tone: 'good' | 'doubt' | 'bad' | 'idle', title: string, detail: string): void {
    this.element.dataset['tone'] = tone
    fill(this.element, h('strong', {}, title), h('span', {}, detail))
  }
}

function toneOf({ rule, lossy }: Explained): Mark['tone'] {
  if (lossy) return 'loss'
  return ASIDE.includes(rule) ? 'aside' : WHOLE_CALL.includes(rule) ? 'call' : 'repair'
}

export function repairMarks(repairs: Explained[], owner: number): Mark[] {
  return repairs.flatMap((repair) =>
    repair.places.map((place) => ({ ...place, tone: toneOf(repair), group: `${owner}-${repair.rule}` })),
  )
}

export function repairList(repairs: Explained[], owner: number, editor: Editor): Child {
  const rows = repairs.map((repair) => {
    const paths = [...new Set(repair.places.map(({ path }) => path))].filter(Boolean)
    const where = paths.slice(0, LISTED_PATHS).join(' ') + (paths.length > LISTED_PATHS ? ' …' : '')
    return pointer(
      editor,
      `${owner}-${repair.rule}`,
      repair.places,
      h(`span.swatch.${toneOf(repair)}`),
      h(
        'span.says',
        {},
        repair.description,
        repair.lossy && h('span.tag.loss', {}, 'loss'),
        ' ',
        h('code', {}, where),
      ),
      repair.count > 1 && h('span.count', {}, `×${repair.count.toLocaleString('en')}`),
    )
  })
  return rows.length > 0 && h('ul.rows', { ariaLabel: 'Repairs' }, ...rows)
}

/** A row that lights up its places in the editor, and steps through them when pressed. */
export function pointer(editor: Editor, group: string, places: Span[], ...children: Child[]): HTMLElement {
  let presses = 0
  const light = (): void => editor.light(group)
  const dim = (): void => editor.light(undefined)
  const onclick = (): void => {
    const place = places[presses++ % places.length]
    if (place) editor.reveal(place)
  }
  const events = { onpointerenter: light, onfocus: light, onpointerleave: dim, onblur: dim, onclick }
  return h('li', {}, h('button.row', events, ...children))
}
