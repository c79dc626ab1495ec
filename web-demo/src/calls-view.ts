import type { Rejection } from 'trueup'
import { type Answer, ask, refresher } from './client.js'
import { type Child, card, choose, counted, exampleRow, fill, h, labelled, select } from './dom.js'
import { Editor, type Mark } from './editor.js'
import { CALL_EXAMPLES } from './examples.js'
import { SHOWN_UNITS, Verdict, jsonBlock, pointer, repairList, repairMarks, textBlock } from './output.js'
import { type State, type View, textIn } from './share.js'

const FRAME_MS = 45

export function callsView(panel: HTMLElement): View {
  const examples = exampleRow<State>(CALL_EXAMPLES, load)
  const input = new Editor('Raw model output', 'Paste a whole turn, markup and all', edited)
  const tools = new Editor('Tools', 'OpenAI, Anthropic or MCP declarations', edited)
  const stop = select(['unknown', 'stop', 'length'], edited)
  const formats = select([], () => {
    format = formats.value
    void refresh()
  })
  const player = h('button.button', { onclick: () => (playing ? update() : play()) })
  const verdict = new Verdict()
  const details = h('div.stack')
  // This card is never rebuilt, so that its list keeps the focus while arrow keys step through it.
  const emitted = h('div.emitted')
  const emitCard = card('Emit', [labelled('Format', formats)], emitted)
  const result = h('div.stack.result', {}, verdict.element, details, emitCard)
  panel.append(
    examples.element,
    h(
      'div.columns',
      {},
      card('Raw model output', [labelled('Stop reason', stop), player], input.element),
      result,
      card('Tools', [], tools.element),
    ),
  )

  let format = 'openai'
  /** Stands for the playback that is running. */
  let playing: object | undefined
  const save = () => ({ text: input.text, tools: tools.text, stop: stop.value, format })

  const refresh = refresher('recoverCalls', result, save, (outcome) => {
    if (playing) return
    if ('value' in outcome) return show(outcome.value)
    verdict.show('bad', 'Cannot run', outcome.error)
    fill(details)
    emitCard.hidden = true
  })

  function show(turn: Answer<'recoverCalls'>): void {
    const { calls, rejected } = turn.counts
    const tone = calls + rejected === 0 ? 'idle' : rejected === 0 ? 'good' : calls === 0 ? 'bad' : 'doubt'
    const refusals = rejected > 0 ? `${counted(rejected, 'attempt')} refused.` : 'Nothing was refused.'
    verdict.show(tone, calls > 0 ? `${counted(calls, 'call')} safe to run` : 'Nothing to run', refusals)
    fill(
      details,
      ...turn.calls.map(({ name, dialect, json, repairs }, index) => {
        const element = card(
          name,
          [h('span.tag', {}, dialect)],
          jsonBlock(json),
          repairList(repairs, index, input),
        )
        element.classList.add('named')
        return element
      }),
      rejected > 0 && card('Refused', [], h('ul.rows', {}, ...turn.rejected.map(rejectionRow))),
      ...turn.disabled.map(({ name, message }) =>
        card(`Unusable tool ${name ?? ''}`, [], h('p.note', {}, message)),
      ),
      textCard('Content', turn.content),
      textCard('Reasoning', turn.reasoning),
    )
    input.mark([
      ...turn.calls.flatMap(({ span, repairs }, index): Mark[] => [
        { ...span, tone: 'call', group: 'call' },
        ...repairMarks(repairs, index),
      ]),
      ...turn.rejected.map(({ span }, index): Mark => ({
        ...span,
        tone: 'fault',
        group: `refused-${index}`,
      })),
    ])

    if (formats.length === 0) fill(formats, ...turn.formats.map((id) => h('option', {}, id)))
    formats.value = format
    emitCard.hidden = !turn.emitted
    if (!turn.emitted) return
    const block = format === 'openai' || format === 'anthropic' ? jsonBlock : textBlock
    fill(emitted, 'value' in turn.emitted ? block(turn.emitted.value) : h('p.note', {}, turn.emitted.error))
  }

  function rejectionRow({ reason, message, span }: Rejection, index: number): HTMLElement {
    const says = h('span.says', {}, message)
    return pointer(
      input,
      `refused-${index}`,
      [span],
      h('span.swatch.fault'),
      says,
      h('span.tag.loss', {}, reason),
    )
  }

  async function play(): Promise<void> {
    const playback = (playing = {})
    player.textContent = 'Stop'
    emitCard.hidden = true
    verdict.show('idle', 'Streaming', 'Text is released once it cannot be markup. Calls come at the end.')
    const frames = await ask('stream', save())
    let [content, reasoning] = ['', '']
    for (const frame of 'value' in frames ? frames.value : []) {
      if (playing !== playback) return
      if (frame.startsOver) content = reasoning = ''
      content += frame.content
      reasoning += frame.reasoning
      input.mark([{ start: frame.received, end: input.text.length, tone: 'unsent', group: 'unsent' }])
      const sofar = (title: string, text: string): HTMLElement =>
        card(title, [], h('pre', {}, text.slice(-SHOWN_UNITS).trim()))
      fill(
        details,
        sofar('Content so far', content),
        reasoning !== '' && sofar('Reasoning so far', reasoning),
      )
      await new Promise((resolve) => setTimeout(resolve, FRAME_MS))
    }
    if (playing === playback) update()
  }

  /** Ends any playback, and shows the whole turn. */
  function update(): void {
    playing = undefined
    player.textContent = 'Play as a stream'
    void refresh()
  }

  function edited(): void {
    examples.mark(undefined)
    update()
  }

  function load(state: State = Object.values(CALL_EXAMPLES)[0]!): void {
    input.text = textIn(state, 'text')
    tools.text = textIn(state, 'tools')
    choose(stop, state['stop'], 'unknown')
    format = textIn(state, 'format') || format
    examples.mark(state)
    update()
  }

  return { save, load }
}

function textCard(title: string, text: string): Child {
  return text.trim() !== '' && card(title, [], textBlock(text.trim()))
}
