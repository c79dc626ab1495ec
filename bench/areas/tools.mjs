// Each tool at about 200 B and 200 KB, beside what a Node user would pick for the same answer.

import { createHash } from 'node:crypto'
import { snakeCase } from 'change-case'
import { colord } from 'colord'
import { structuredPatch } from 'diff'
import jsonPatch from 'fast-json-patch'
import ipaddr from 'ipaddr.js'
import { dump, load } from 'js-yaml'
import { JSONPath } from 'jsonpath-plus'
import Papa from 'papaparse'
import { callTool } from '../../dist/tools.js'
import { WORDS, records } from '../inputs.mjs'
import { compare, printTimesHeader } from '../measure.mjs'

const TWICE_AS_FAST = 2
/** Within four times, where Node has native code. */
const NEAR_NATIVE = 0.25
const only = new RegExp(process.env.TOOLS ?? '')

/** `answer` picks from the result what the peer gives too, and `same` reads both where spellings may differ. */
async function row(label, args, answer, peers, { goal, same } = {}) {
  if (!only.test(label)) return
  const [name] = label.split(',')
  const expected = answer((await callTool(name, args)).result)
  const [[peerName, peer]] = Object.entries(peers)
  const isRight = same?.(peer(), expected)
  compare(label, {
    expected,
    // callTool has done all its work when it returns, so the timing need not wait for its promise.
    trueup: () => (callTool(name, args), expected),
    peers: isRight ? { [peerName]: () => (peer(), expected) } : peers,
    goal,
  })
}

const flat = (text) => Buffer.from(text).toString()
const whole = (result) => result
const pick = (member) => (result) => result[member]
const sameData = (one, other) => JSON.stringify(load(one)) === JSON.stringify(load(other))

async function jsonRows(size, text, goal) {
  const json = (indent) => ({
    'JSON.parse + stringify': () => JSON.stringify(JSON.parse(text), null, indent),
  })
  await row(`json_format, ${size}`, { text }, whole, json(2), goal)
  await row(`json_minify, ${size}`, { text }, whole, json(0), goal)
  await row(
    `json_validate, ${size}`,
    { text },
    pick('valid'),
    { 'JSON.parse': () => !!JSON.parse(text) },
    goal,
  )
}

async function sized(size, bytes, script = 'ASCII') {
  const [fast, native] = bytes > 1000 ? [{ goal: TWICE_AS_FAST }, { goal: NEAR_NATIVE }] : []
  const at = (name, ...rest) => row(`${name}, ${size}`, ...rest)
  const { text, value } = records(bytes, WORDS[script], { damaged: false })
  const edited = flat(text.replace(/"id": (\d*00|0),/g, '"id": -1,'))
  const table = value.records.map((record) => ({ ...record, tags: record.tags.join(' ') }))
  const [yaml, csv, rows] = [dump(value), Papa.unparse(table), JSON.stringify(table)].map(flat)
  const [base64, hex] = ['base64', 'hex'].map((encoding) => Buffer.from(text).toString(encoding))
  const escaped = encodeURIComponent(text)

  await jsonRows(size, text, fast)
  const path = '$.records[?(@.score < 10)].name'
  const query = () => JSONPath({ path, json: JSON.parse(text) })
  await at('json_query', { text, path }, (hits) => hits.map(pick('value')), { 'jsonpath-plus': query }, fast)
  const patch = () => jsonPatch.compare(JSON.parse(text), JSON.parse(edited)).length
  const sides = { left: text, right: edited }
  await at('json_diff', sides, (diff) => diff.differences.length, { 'fast-json-patch': patch }, fast)

  const words = () => text.split(/\s+/).length
  await at('text_stats', { text }, pick('words'), { split: words })
  const dedupe = () => [...new Set(text.split('\n'))].join('\n')
  await at('lines_process', { text, op: 'dedupe' }, pick('text'), { Set: dedupe })
  await at('case_convert', { text, mode: 'snake' }, pick('text'), { 'change-case': () => snakeCase(text) })
  const hunks = () => structuredPatch('', '', text, edited, '', '', { context: 3 }).hunks.length
  await at('text_diff', sides, ({ diff }) => diff.match(/^@@/gm).length, { jsdiff: hunks }, fast)
  for (const pattern of ['"score": (\\d+)\\.(\\d+)', '\\b[a-z]+er\\b', '(\\w+) (?=signal|quiet)']) {
    const regexp = new RegExp(pattern, 'g')
    const label = (name) => `${name}, ${size}, ${pattern.replace('|', '\\|')}`
    const find = () => findAll(text, regexp)
    await row(label('regex_find'), { text, pattern }, pick('matches'), { RegExp: find }, native)
    const replace = () => flatten(text.replace(regexp, '<$&>'))
    await row(
      label('regex_replace'),
      { text, pattern, replacement: '<$&>' },
      pick('text'),
      { RegExp: replace },
      native,
    )
  }

  const fromYaml = () => JSON.stringify(load(yaml), null, 2)
  await at('yaml_to_json', { text: yaml }, whole, { 'js-yaml': fromYaml }, fast)
  const toYaml = () => dump(JSON.parse(text), { lineWidth: -1 })
  await at('json_to_yaml', { text }, whole, { 'js-yaml': toYaml }, { ...fast, same: sameData })
  const fromCsv = () => Papa.parse(csv, { header: true }).data
  await at('csv_to_json', { text: csv }, pick('records'), { papaparse: fromCsv })
  const toCsv = () => Papa.unparse(JSON.parse(rows), { newline: '\n' })
  await at('json_to_csv', { text: rows }, pick('csv'), { papaparse: toCsv })

  const recode = (input, from, to) => ({ Buffer: () => Buffer.from(input, from).toString(to) })
  await at('base64_encode', { text }, pick('base64'), recode(text, 'utf8', 'base64'), native)
  await at('base64_decode', { text: base64 }, pick('text'), recode(base64, 'base64', 'utf8'), native)
  await at('hex_encode', { text }, pick('hex'), recode(text, 'utf8', 'hex'), native)
  await at('hex_decode', { text: hex }, pick('text'), recode(hex, 'hex', 'utf8'), native)
  await at(
    'url_encode',
    { text },
    pick('encoded'),
    { encodeURIComponent: () => encodeURIComponent(text) },
    native,
  )
  const decode = () => decodeURIComponent(escaped)
  await at('url_decode', { text: escaped }, pick('text'), { decodeURIComponent: decode }, native)
  for (const algorithm of ['sha256', 'sha512', 'sha1', 'md5']) {
    const crypto = () => createHash(algorithm).update(text).digest('hex')
    await row(`hash_text, ${size}, ${algorithm}`, { text, algorithm }, pick('digest'), { crypto }, native)
  }
  const points = () => Array.from(text, (char) => ({ char, code: char.codePointAt(0).toString(16) })).length
  await at('unicode_inspect', { text }, (report) => report.code_points.length, {
    'code points alone': points,
  })
}

function findAll(text, regexp) {
  let [line, lineEnd] = [1, text.indexOf('\n')]
  return Array.from(text.matchAll(regexp), (match) => {
    for (; lineEnd >= 0 && lineEnd < match.index; line++) lineEnd = text.indexOf('\n', lineEnd + 1)
    return { index: match.index, line, match: match[0], groups: match.slice(1), named: { ...match.groups } }
  })
}

/** Makes V8 join the pieces of a replaced text, as any use of it would. */
function flatten(text) {
  return Number(text) ? '' : text
}

printTimesHeader()
await sized('200 B', 150)
await sized('200 KB', 200e3)
await sized('200 KB, Chinese', 200e3, 'Chinese')
const SHAPES = {
  wide: Object.fromEntries(Array.from({ length: 12e3 }, (_, at) => [`key${at}`, at])),
  deep: Array(300).fill(JSON.parse(`${'{"inner":['.repeat(50)}1${']}'.repeat(50)}`)),
  'one string': ['harbour lantern '.repeat(12e3)],
}
for (const [shape, value] of Object.entries(SHAPES)) {
  await jsonRows(`200 KB, ${shape}`, flat(JSON.stringify(value)), { goal: TWICE_AS_FAST })
}

const url = 'https://user@example.org:8443/a/../b/c?q=harbour+lantern&page=2#top'
await row('url_inspect', { url }, pick('href'), { URL: () => new URL(url).href })
const number = `0x${'f1e2d3c4'.repeat(20)}`
await row('number_base', { text: number }, pick('value'), { BigInt: () => BigInt(number).toString() })
await row('color_convert', { text: 'hsl(210, 50%, 40%)' }, pick('hex'), {
  colord: () => colord('hsl(210, 50%, 40%)').toHex(),
})
await row('cidr_inspect', { text: '10.1.2.3/20' }, pick('network'), {
  'ipaddr.js': () => ipaddr.IPv4.networkAddressFromCIDR('10.1.2.3/20').toString(),
})
const segment = (json) => Buffer.from(JSON.stringify(json)).toString('base64url')
const token = [{ alg: 'HS256' }, { sub: 'harbour', exp: 17e8 }, 'signature'].map(segment).join('.')
await row('jwt_inspect', { token }, pick('payload'), {
  Buffer: () => JSON.parse(Buffer.from(token.split('.')[1], 'base64url')),
})
await row('timestamp_convert', { value: '1700000000' }, pick('iso_utc'), {
  Date: () => new Date(17e11).toISOString(),
})
