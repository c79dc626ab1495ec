import type { Effort, Problem } from 'trueup'
import { type Answer, refresher } from './client.js'
import { card, choose, counted, exampleRow, fill, h, labelled, select } from './dom.js'
import { Editor, type Mark } from './editor.js'
import { RECOVERY_EXAMPLES } from './examples.js'
import { Verdict, jsonBlock, pointer, repairList, repairMarks } from './output.js'
import { type State, type View, textIn } from './share.js'

const EFFORTS: Effort[] = ['exact', 'quick', 'standard', 'deep', 'maximum']

const REFUSALS = {
  incomplete: ['doubt', 'Incomplete', 'The text was cut off. This is what had arrived: do not act on it.'],
  ambiguous: ['doubt', 'Ambiguous', 'These readings are equally good, so none is chosen.'],
  best_guess: ['doubt', 'Best guess', 'This fits only with something invented.'],
  unresolved: ['bad', 'Unresolved', 'No reading fits. The reasons can go back to the model.'],
} as const

export function recoveryView(panel: HTMLElement): View {
  const examples = exampleRow<State>(RECOVERY_EXAMPLES, load)
  const input = new Editor('Model output', 'Paste what the model wrote', edited)
  const schema = new Editor('JSON Schema', 'Optional. A schema guides the repairs.', edited)
  const effort = select(EFFORTS, edited)
  const guesses = h('input', { type: 'checkbox', onchange: edited })
  const verdict = new Verdict()
  const details = h('div.stack')
  const result = h('div.stack.result', {}, verdict.element, details)
  const options = [labelled('Effort', effort), labelled('Allow guesses', guesses)]
  panel.append(
    examples.element,
    h(
      'div.columns',
      {},
      card('Model output', options, input.element),
      result,
      card('JSON Schema', [], schema.element),
    ),
  )

  const save = () => ({
    text: input.text,
    schema: schema.text,
    effort: effort.value as Effort,
    allowGuesses: guesses.checked,
  })

  const refresh = refresher('recover', result, save, (outcome) => {
    fill(details)
    input.mark([])
    if (input.text === '') verdict.show('idle', 'Ready', 'Paste some text, or pick an example.')
    else if ('error' in outcome) verdict.show('bad', 'Cannot run', outcome.error)
    else show(outcome.value)
  })

  function show({ status, readings, errors }: Answer<'recover'>): void {
    if (status === 'resolved') {
      const count = readings[0]!.repairs.reduce((sum, repair) => sum + repair.count, 0)
      verdict.show('good', 'Resolved', `One reading, with ${count ? counted(count, 'repair') : 'no repair'}.`)
    } else {
      const [tone, title, detail] = REFUSALS[status]
      verdict.show(tone, title, detail)
    }
    const title = status === 'resolved' ? 'Value' : 'Candidate'
    const cards = readings.map(({ json, repairs }, index) =>
      card(
        readings.length > 1 ? `Reading ${index + 1}` : title,
        [],
        jsonBlock(json),
        repairList(repairs, index, input),
      ),
    )
    fill(
      details,
      cards.length > 0 && h('div.readings', {}, ...cards),
      errors.length > 0 && card('Why', [], h('ul.rows', {}, ...errors.map(errorRow))),
    )
    input.mark([
      ...readings.flatMap(({ repairs }, index) => repairMarks(repairs, index)),
      ...errors.flatMap(errorMarks),
    ])
  }

  function errorRow(error: Problem, index: number): HTMLElement {
    return pointer(
      input,
      `error-${index}`,
      errorMarks(error, index),
      h('span.swatch.fault'),
      h('span.says', {}, error.message, ' ', h('code', {}, error.instancePath)),
      error.line !== undefined && h('span.count', {}, `line ${error.line}`),
    )
  }

  function edited(): void {
    examples.mark(undefined)
    void refresh()
  }

  function load(state: State = Object.values(RECOVERY_EXAMPLES)[0]!): void {
    input.text = textIn(state, 'text')
    schema.text = textIn(state, 'schema')
    choose(effort, state['effort'], 'standard')
    guesses.checked = state['allowGuesses'] === true
    examples.mark(state)
    void refresh()
  }

  return { save, load }
}

function errorMarks({ offset }: Problem, index: number): Mark[] {
  return offset === undefined ? [] : [{ start: offset, end: offset, tone: 'fault', group: `error-${index}` }]
}
