// The tabs, and the address that follows them: `#view`, or `#view/state` in a shared link.

import { callsView } from './calls-view.js'
import { copy, toast } from './dom.js'
import { recoveryView } from './recovery-view.js'
import { type State, type View, pack, unpack } from './share.js'
import { toolboxView } from './toolbox-view.js'

const VIEWS = { recovery: recoveryView, calls: callsView, toolbox: toolboxView }
type Name = keyof typeof VIEWS

const names = Object.keys(VIEWS) as Name[]
const opened = new Map<Name, View>()
let current: Name

const byId = (id: string): HTMLElement => document.getElementById(id)!

function open(name: Name, state?: State): void {
  current = name
  for (const other of names) {
    byId(other).hidden = other !== name
    Object.assign(byId(`tab-${other}`), {
      ariaSelected: String(other === name),
      tabIndex: other === name ? 0 : -1,
    })
  }
  const isNew = !opened.has(name)
  if (isNew) opened.set(name, VIEWS[name](byId(name)))
  if (isNew || state) opened.get(name)!.load(state)
}

async function followAddress(): Promise<void> {
  const [wanted, packed] = location.hash.slice(1).split('/')
  const state = packed ? await unpack(packed).catch(() => undefined) : undefined
  if (packed && !state) toast('This link is damaged. It may have been cut short.')
  open(names.find((name) => name === wanted) ?? 'recovery', state)
}

for (const [index, name] of names.entries()) {
  const tab = byId(`tab-${name}`)
  tab.onclick = () => {
    history.replaceState(null, '', `#${name}`)
    open(name)
  }
  tab.onkeydown = (event) => {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key]
    if (target === undefined) return
    event.preventDefault()
    const next = byId(`tab-${names.at(target % names.length)}`)
    next.focus()
    next.click()
  }
}

byId('share').onclick = async () => {
  const name = current
  const packed = await pack(opened.get(name)!.save())
  if (packed === undefined) return toast('This is too much text for a link.')
  history.replaceState(null, '', `#${name}/${packed}`)
  await copy(location.href, 'Link copied. It holds the text that you see.', 'The link is in the address bar.')
}

addEventListener('hashchange', followAddress)
await followAddress()
