// Recovery and tool calls on inputs of unusual shapes.

import { hermesProtocol } from '@ai-sdk-tool/parser'
import { compileSchema, compileTools, recover, recoverToolCalls } from '../../dist/index.js'
import { WORDS, flat, manyTools, object, string } from '../inputs.mjs'
import { compare, printTimesHeader } from '../measure.mjs'
import { checker, repairers } from '../peers.mjs'

const integer = { type: 'integer' }
const listOf = (items) => ({ type: 'array', items })
const times = (length, make) => Array.from({ length }, (_, n) => make(n))
const word = (n) => WORDS.ASCII[n % 11]
const withTrailingCommas = (json) => json.replace(/([^{[])([}\]])/g, '$1,$2')
const withBareKeys = (json) => json.replace(/"(\w+)":/g, '$1: ')
const withSingleQuotes = (json) => json.replaceAll('"', "'")

const event = (n) => object({ kind: { const: `${word(n)}_${n}` }, [`count_${n}`]: integer, note: string })
const shape = (n) => object({ [`${word(n)}_${n}`]: integer, note: string })
const tree = (depth) => ({ label: word(depth), children: depth > 0 ? [tree(depth - 1)] : [] })
const node = object({ label: string, children: listOf({ $ref: '#/$defs/node' }) })

const SHAPES = {
  'Trees 120 deep, 100 KB': [
    { ...listOf({ $ref: '#/$defs/node' }), $defs: { node } },
    times(26, () => tree(119)),
    withBareKeys,
  ],
  'An object of 1,000 declared keys': [
    object(Object.fromEntries(times(1000, (n) => [`${word(n)}_${n}`, integer]))),
    Object.fromEntries(times(1000, (n) => [`${word((n * 7) % 1000)}_${(n * 7) % 1000}`, n])),
    withSingleQuotes,
  ],
  'A map of 5,000 keys': [
    { type: 'object', additionalProperties: string, propertyNames: { pattern: '^[a-z]+_\\d+$' } },
    Object.fromEntries(times(5000, (n) => [`${word(n)}_${n}`, word(n + 1)])),
    withBareKeys,
  ],
  '1,000 items of a tagged union of 200': [
    listOf({ oneOf: times(200, event) }),
    times(1000, (n) => ({ kind: `${word(n % 200)}_${n % 200}`, [`count_${n % 200}`]: n, note: word(n) })),
    withTrailingCommas,
  ],
  '1,000 items of an untagged union of 200': [
    listOf({ anyOf: times(200, shape) }),
    times(1000, (n) => ({ [`${word(n % 200)}_${n % 200}`]: n, note: word(n) })),
    withTrailingCommas,
  ],
  '10,000 members of an enum of 2,000': [
    listOf({ enum: times(2000, (n) => `${word(n)}-${n}`) }),
    times(10_000, (n) => `${word(n % 2000)}-${n % 2000}`),
    withSingleQuotes,
  ],
  'A matrix of 20,000 numbers': [
    listOf(listOf({ type: 'number', minimum: -1e3 })),
    times(200, (row) => times(100, (n) => ((row * 7919 + n * 104_729) % 20_000) / 100 - 100)),
    withTrailingCommas,
  ],
  'One line of 300 KB of Chinese': [
    object({ title: string, body: string }),
    { title: '港口', body: times(33_000, (n) => WORDS.Chinese[n % 11]).join('，') },
    withBareKeys,
  ],
  'Valid arguments after 100 KB of reasoning': [
    object({ city: string, days: integer }),
    { city: 'Turku', days: 2 },
    (json) => `<think>\n${times(14_000, word).join(' ')}\n</think>\n\`\`\`json\n${json}\n\`\`\``,
  ],
}

printTimesHeader()
for (const [name, [schema, value, damage]] of Object.entries(SHAPES)) {
  const [text, compiled] = [flat(damage(JSON.stringify(value))), compileSchema(schema)]
  const trueup = () => recover(text, { schema: compiled }).value
  compare(name, { expected: value, trueup, peers: repairers({ text, schema }), goal: 2 })
}

const { tools, text, value } = manyTools(200)
const [protocol, checked] = [hermesProtocol(), checker(tools.at(-1).inputSchema)]
for (const [name, given, turn] of [
  ['A call among 200 tools', compileTools(tools), text],
  ['A call among 200 tools, inline', tools, text],
  ['A call after 100 KB of prose', compileTools(tools), flat(`${times(14_000, word).join(' ')}.\n${text}`)],
]) {
  const parse = () => protocol.parseGeneratedText({ text: turn, tools })
  compare(name, {
    expected: value,
    trueup: () => recoverToolCalls(turn, { tools: given }).calls[0].arguments,
    peers: { '@ai-sdk-tool/parser + Ajv': () => checked(JSON.parse(parse().at(-1).input)) },
    goal: 2,
  })
}
