// How the tools' time and memory grow with ten times the input, on text that is awkward for each.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { flat } from '../inputs.mjs'
import { figure, printHeader, printRow, processorMs, verdict } from '../measure.mjs'

const COUNT = 20_000
const MOST_GROWTH = 15

const numbered = (count, piece) => flat(Array.from({ length: count }, (_, at) => piece(at)).join(''))
const repeated = (count, piece) => flat(piece.repeat(count))
const wide = (n, value) => `{${numbered(n, (at) => `"键${at}":${value},`)}"end":0}`
const effort = (result) => result.errors[0].keyword

/** For a count of pieces: the arguments, what to take from the result, and what that is. A refusal is its code. */
const CASES = {
  'json_format, a wide object, sorted': (n) => [
    { text: wide(n, 1), sort_keys: true },
    (text) => text.split('\n').length,
    n + 3,
  ],
  'json_query, huge exponents': (n) => [
    { text: `[${numbered(n, (at) => `1e${at + 1}000,`)}0]`, path: '$[?@ < 1e400]' },
    (hits) => hits.length,
    1,
  ],
  'json_diff, a wide object': (n) => [
    { left: wide(n, 1), right: wide(n, 2) },
    (it) => it.differences.length,
    n,
  ],
  'lines_process, equal lines': (n) => [{ text: repeated(n, '港口\n'), op: 'sort' }, (it) => it.lines_out, n],
  'text_diff, only blank lines in common': (n) => [
    { left: numbered(n, (at) => `a${at}\n\n`), right: numbered(n, (at) => `b${at}\n\n`) },
    (it) => it.unchanged,
    n,
  ],
  'regex_replace, open names': (n) => [
    { text: 'a', pattern: '(?<a>a)', replacement: repeated(n, '$<') },
    (it) => it.text.length,
    2 * n,
  ],
  'yaml_to_json, an alias bomb': (n) => [
    { text: `- &0 [a]\n${numbered(n, (at) => `- &${at + 1} [*${at}, *${at}]\n`)}` },
    String,
    'WORK_LIMIT',
  ],
  'csv_to_json, Chinese rows': (n) => [
    { text: `a,b\n${numbered(n, (at) => `${at},港口\n`)}` },
    (it) => it.records.length,
    n,
  ],
  'json_to_csv, a new key in each row': (n) => [
    { text: `[${numbered(n, (at) => `{"${at}":1},`)}{}]` },
    String,
    'WORK_LIMIT',
  ],
  'unicode_inspect, one run of accents': (n) => [
    { text: repeated(n / 2, '\u0301\u0323'), form: 'NFC' },
    (it) => it.code_points.length,
    n,
  ],
  'render_markdown, open markers': (n) => [
    { source: repeated(n, '*a [b ') },
    (html) => html.length,
    6 * n + 7,
  ],
  'render_markdown, tables of short rows': (n) => [
    { source: repeated(n / 1000, `${'|a'.repeat(400)}\n${'|-'.repeat(400)}\n${'b\n'.repeat(600)}\n`) },
    String,
    'WORK_LIMIT',
  ],
  'inspect_markdown, tiny items': (n) => [
    { source: repeated(n, '- a\n') },
    (it) => it.blocks.length,
    2 * n + 1,
  ],
  'apply_diff, a hunk for each line': (n) => [
    { source: numbered(n, (at) => `${at}\n`), patch: numbered(n, (at) => `@@\n-${at}\n+\n`) },
    (it) => it.text.length,
    n,
  ],
  'apply_diff, equal hunks and lines': (n) => [
    { source: repeated(n, 'a\n'), patch: repeated(n, '@@\n a\n-a\n+b\n') },
    effort,
    'effort',
  ],
  'plan_replacement, one padded line': (n) => [
    { source: repeated(n, ' ') + repeated(n, 'ab '), needle: 'b a\t', replacement: '' },
    effort,
    'effort',
  ],
  'inspect_code, stray brackets': (n) => [
    { source: repeated(n, ')'), language: 'python' },
    (it) => it.valid,
    false,
  ],
  'resolve_string, Chinese names': (n) => [
    { query: '港口 7', candidates: Array.from({ length: n }, (_, at) => `港口${at}`) },
    (it) => it.value.text,
    '港口7',
  ],
}

/** The least processor time of five calls, and the WebAssembly memory that the first adds. */
async function measure(label, count) {
  const { wasmBytes } = await import('../memory.mjs')
  const { callTool, listTools } = await import('../../dist/tools.js')
  const [args, take, expected] = CASES[label](count)
  await listTools()
  const before = wasmBytes()
  let [ms, bytes] = [Infinity, undefined]
  for (let call = 0; call < 5; call++) {
    const start = processorMs()
    const { result, code } = await callTool(label.split(',')[0], args).catch((error) => error)
    ms = Math.min(ms, processorMs() - start)
    bytes ??= wasmBytes() - before
    assert.equal(code ?? take(result), expected, label)
  }
  return { ms, bytes, input: Buffer.byteLength(JSON.stringify(args)) }
}

const file = fileURLToPath(import.meta.url)
if (process.argv[1] === file) {
  console.log(JSON.stringify(await measure(process.argv[2], Number(process.argv[3]))))
} else {
  printHeader('Tool and input', 'Larger size', 'Its time', 'Its memory', 'Growth of time', 'Goal')
  // Without Liftoff no call runs in code that is yet to be optimised.
  const inFreshProcess = (...args) =>
    JSON.parse(execFileSync(process.execPath, ['--no-liftoff', file, ...args]))
  for (const label of Object.keys(CASES)) {
    const [small, large] = [COUNT, 10 * COUNT].map((count) => inFreshProcess(label, count))
    const growth = large.ms / small.ms
    const [size, memory] = [large.input, large.bytes].map((bytes) => `${figure(bytes / 1e6)} MB`)
    const goal = verdict(`${MOST_GROWTH}x at most`, growth <= MOST_GROWTH)
    printRow(label, size, `${figure(large.ms)} ms`, memory, `${figure(growth)}x`, goal)
  }
}
