// Each input is a text before, a part that is repeated and a text after, with the outcome that it must have.

import {
  createRecoveryStream,
  createToolCallStream,
  recover,
  recoverToolCalls,
  validate,
} from '../../dist/index.js'
import { object, string } from '../inputs.mjs'

const listOf = (items) => ({ type: 'array', items })
const file = object({ path: string, content: string })
const tools = [{ name: 'write_file', input_schema: file }]
const link = (kind) => object({ next: { $ref: '#/$defs/link' }, [kind]: { type: 'integer' } })
const nestedUnions = {
  ...listOf({ $ref: '#/$defs/link' }),
  $defs: { link: { anyOf: [link('left'), link('right'), { type: 'null' }] } },
}
const fields = object({ max_days: { type: 'integer' }, mode: { enum: ['dry_run', 'apply'] } })

const ending = ({ calls, rejected }) => rejected[0]?.reason ?? (calls.length > 0 ? 'calls' : 'content')
const inChunks = (stream, text) => {
  for (let at = 0; at < text.length; at += 20) stream.push(text.slice(at, at + 20))
  return stream.end()
}
const value = (schema) => (text) => recover(text, { schema }).status
const check = (schema) => (text) => (validate(text, schema).valid ? 'valid' : 'invalid')
const turn = (text) => ending(recoverToolCalls(text, { tools }))
const streamedValue = (text) => inChunks(createRecoveryStream(), text).status
const streamedTurn = (text) => ending(inChunks(createToolCallStream({ tools }), text))

const inContent = (part) => ['{"path": "a", "content": "', part, '"}']
const inTag = (part) => [
  '<function=write_file><parameter=path>a</parameter><parameter=content>',
  part,
  '</parameter></function>',
]
const call = '<tool_call>{"name": "write_file", "arguments": {"path": "a", "content": "b"}}</tool_call>\n'
const chain = `${'{"next": '.repeat(20)}null${', "right": "1"}'.repeat(20)},`

export const AWKWARD = Object.fromEntries(
  [
    ['Inner quotes', value(file), inContent('say "a", then "b": '), 'resolved'],
    ['Lone backslashes', value(file), inContent('C:\\dir\\x '), 'resolved'],
    ['False starts', value(file), ['', 'see {this [one ', '{"path": "a", "content": "b"}'], 'unresolved'],
    ['Rival answers', value(), ['', '```json\n{"a": 1}\n```\n```json\n{"a": 2}\n```\n', ''], 'ambiguous'],
    ['Open reasoning blocks', value(), ['', '<think>{"a": ', ''], 'unresolved'],
    ['Open brackets', value(), ['', '[{"a":', ''], 'NESTING_TOO_DEEP'],
    ['Brackets of the wrong kind', value(), ['[', '{"a": [1}, ', ']'], 'resolved'],
    ['Repeated keys', value(), ['{', 'a: 1, ', '}'], 'resolved'],
    [
      'Keys, types and enums to mend',
      value(listOf(fields)),
      ['[', '{"maxDays": "3", "mdoe": "Dry Run"},', ']'],
      'resolved',
    ],
    ['Nested unions to mend', value(nestedUnions), ['[', chain, ']'], 'resolved'],
    ['Huge exponents', check(listOf({ multipleOf: 0.25 })), ['[', '7e999999999999,', '1]'], 'valid'],
    ['One huge number', check({ multipleOf: 7 }), ['', '7', ''], 'valid'],
    ['A runaway pattern', check({ pattern: '^(a+)+$' }), ['"', 'a', '!"'], 'PATTERN_LIMIT'],
    ['Calls', turn, ['', call, ''], 'calls'],
    ['Open call markers', turn, ['', '<tool_call>\n', ''], 'malformed'],
    ['Open tags in a value', turn, inTag('<parameter=x> '), 'calls'],
    ['Closing tags in a value', turn, inTag('</parameter> x '), 'calls'],
    ['Inner quotes, streamed', streamedValue, inContent('say "a" '), 'resolved'],
    ['Open call markers, streamed', streamedTurn, ['', '<tool_call>\n', ''], 'malformed'],
  ].map(([name, run, parts, outcome]) => [name, { run, parts, outcome }]),
)
