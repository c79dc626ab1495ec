// Writes each target's first inputs to fuzz/corpus, from the cases and, where it is there, the JSON Schema suite.

import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'

const at = (path) => new URL(path, import.meta.url)
const lines = (name) =>
  readFileSync(at(`../tests/cases/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse)
const cases = (kind) => ['', '-more', '-hard'].flatMap((suffix) => lines(kind + suffix))
const numbered = (kind) => cases(kind).map(({ input }, number) => [number, input])
const argumentsOf = (...tools) =>
  lines('tools').flatMap((it) => (tools.includes(it.tool) && it.arguments) || [])

const suites = ['draft2020-12', 'draft7'].map((draft) =>
  at(`../../shared/suites/json-schema/tests/${draft}/`),
)
const groups = suites.filter(existsSync).flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => JSON.parse(readFileSync(new URL(name, folder), 'utf8'))),
)

const inputs = {
  reader: numbered('recovery'),
  calls: numbered('tool-calls'),
  streams: [...numbered('recovery'), ...numbered('tool-calls')],
  schema: [
    ...cases('recovery').flatMap(({ schema, input }) => (schema ? [[JSON.stringify(schema), input]] : [])),
    ...groups.flatMap(({ schema, tests }) =>
      tests.map(({ data }) => [schema, data].map((it) => JSON.stringify(it))),
    ),
  ],
  pattern: [
    ...argumentsOf('regex_find', 'regex_replace').map(({ flags = '', pattern, text }) => [
      flags,
      pattern,
      text,
    ]),
    ['iu', String.raw`(?<n>[^\W\d]+?|\p{L}{2,3})\s*(?<=\k<n>.)(?!\u{1F600})\b`, 'Straße ſ 😀 k K'],
    ['ms', String.raw`^(?:(a)|b\1|\x61\cJ){0,2}(?<![c-e])\B.*$`, 'aba\nbb 世'],
  ],
  diff: [
    ...argumentsOf('plan_diff', 'apply_diff').map(({ source, patch }) => [source, patch]),
    ...argumentsOf('text_diff').map(({ left, right }) => [left, right]),
  ],
}

for (const [target, all] of Object.entries(inputs)) {
  mkdirSync(at(`corpus/${target}`), { recursive: true })
  all.forEach((parts, number) => writeFileSync(at(`corpus/${target}/seed-${number}`), parts.join('\0')))
}
