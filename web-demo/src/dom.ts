// Building the page. Strings only ever become text nodes, so nothing that a user types can be markup.

export type Child = Node | string | false | undefined

const TOAST_MS = 4000

/** An element, with any classes after its tag: `h('p.note', {}, 'text')`. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split('.')
  const element = Object.assign(document.createElement(tag as Tag), properties)
  element.classList.add(...classes)
  fill(element, ...children)
  return element
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined))
}

export function card(title: string, actions: Child[], ...body: Child[]): HTMLElement {
  return h('section.card', {}, h('div.card-head', {}, h('h2', {}, title), ...actions), ...body)
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  return h('label.inline', {}, label, control)
}

export function select(options: readonly string[], onchange: () => void): HTMLSelectElement {
  return h('select', { onchange }, ...options.map((value) => h('option', { value }, value)))
}

/** Sets a choice that came from a link, and so may be anything. */
export function choose(control: HTMLSelectElement, value: unknown, otherwise: string): void {
  control.value = String(value)
  if (control.selectedIndex < 0) control.value = otherwise
}

/** A row of examples. `mark` shows which one is in use, if any is. */
export function exampleRow<State>(
  examples: Record<string, State>,
  load: (state: State) => void,
): { element: HTMLElement; mark(state: State | undefined): void } {
  const chips = Object.entries(examples).map(
    ([title, state]) => [state, h('button.chip', { onclick: () => load(state) }, title)] as const,
  )
  return {
    element: h('div.examples', { role: 'group', ariaLabel: 'Examples' }, ...chips.map(([, chip]) => chip)),
    mark(current) {
      for (const [state, chip] of chips) chip.ariaPressed = String(state === current)
    },
  }
}

let toastTimer: ReturnType<typeof setTimeout> | undefined

export function toast(message: string): void {
  const element = document.getElementById('toast')!
  element.textContent = message
  clearTimeout(toastTimer)
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS)
}

/** Browsers offer the clipboard only to secure pages, and may refuse it even then. */
export async function copy(text: string, done: string, refused: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text)
    toast(done)
  } catch {
    toast(refused)
  }
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}
