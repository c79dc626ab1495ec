import type { ToolDeclaration } from 'trueup/tools'
import { type Answer, ask, refresher } from './client.js'
import { card, counted, fill, h } from './dom.js'
import { Verdict, jsonBlock, textBlock } from './output.js'
import { type State, type View, textIn } from './share.js'
import { type Field, type InputSchema, makeFields } from './tool-form.js'

export function toolboxView(panel: HTMLElement): View {
  const filter = h('input', {
    type: 'search',
    placeholder: 'Find a tool',
    ariaLabel: 'Find a tool',
    oninput: list,
  })
  const menu = h('select', { ariaLabel: 'Tool', onchange: () => load({ tool: menu.value }) })
  const form = h('div.stack')
  const verdict = new Verdict()
  const details = h('div.stack')
  const result = h('div.stack.result', {}, verdict.element, details)
  panel.append(h('div.toolbox', {}, h('div.card.picker', {}, filter, menu), form, result))

  // A wide page has room for an open list, and a phone is better served by its own picker.
  const wide = matchMedia('(min-width: 60rem)')
  wide.onchange = () => (menu.size = wide.matches ? 2 : 1)
  menu.size = wide.matches ? 2 : 1

  let tools: ToolDeclaration[] = []
  let tool: ToolDeclaration | undefined
  let fields = new Map<string, Field>()

  verdict.show('idle', 'Loading', 'The tools are a module of their own, fetched only now.')
  const ready = ask('listTools', undefined).then((outcome) => {
    if ('error' in outcome) verdict.show('bad', 'Cannot load the tools', outcome.error)
    else tools = outcome.value
  })

  function list(): void {
    const wanted = filter.value.trim().toLowerCase()
    const found = tools.filter(({ name, description }) =>
      `${name} ${description}`.toLowerCase().includes(wanted),
    )
    const groups = [...new Set(found.map(({ group }) => group))].map((label) =>
      h(
        'optgroup',
        { label },
        ...found.filter(({ group }) => group === label).map(({ name }) => h('option', {}, name)),
      ),
    )
    fill(menu, ...groups)
    menu.value = tool?.name ?? ''
  }

  function request() {
    const { required = [] } = tool!.inputSchema as InputSchema
    const plain: Record<string, string> = {}
    const json: Record<string, string> = {}
    for (const [name, { text, isJson }] of fields) {
      if (isJson && text.trim() !== '') json[name] = text
      if (!isJson && (text !== '' || required.includes(name))) plain[name] = text
    }
    return { name: tool!.name, plain, json }
  }

  const refresh = refresher('callTool', result, request, (outcome) => {
    if ('value' in outcome) return show(outcome.value)
    verdict.show('bad', 'Refused', outcome.error)
    fill(details)
  })

  function show({ isText, result: text, texts, meta }: Answer<'callTool'>): void {
    verdict.show(
      'good',
      'Done',
      `${counted(meta.bytesIn, 'byte')} in, ${counted(meta.bytesOut, 'byte')} out.`,
    )
    fill(
      details,
      ...texts.map(([member, value]) => card(member, [], textBlock(value))),
      card(
        'Result',
        [],
        isText ? textBlock(text) : jsonBlock(text),
        ...meta.notes.map((note) => h('p.note', {}, note)),
      ),
    )
  }

  async function load(state: State = {}): Promise<void> {
    await ready
    tool = tools.find(({ name }) => name === state['tool']) ?? tools[0]
    if (!tool) return
    fields = makeFields(tool.inputSchema, refresh)
    for (const [name, field] of fields) {
      const example = tool.example[name] === undefined ? '' : spelled(tool.example[name], field)
      field.text = state['fields'] ? textIn(Object(state['fields']), name) : example
    }
    const controls = h('div.fields', {}, ...[...fields.values()].map(({ element }) => element))
    const element = card(tool.name, [], h('p.about', {}, tool.description), controls)
    element.classList.add('named')
    fill(form, element)
    if (menu.value !== tool.name) list()
    await refresh()
  }

  const save = () => ({
    tool: tool?.name,
    fields: Object.fromEntries([...fields].map(([name, { text }]) => [name, text])),
  })

  return { save, load }
}

function spelled(value: unknown, { isJson }: Field): string {
  return isJson ? JSON.stringify(value) : String(value)
}
