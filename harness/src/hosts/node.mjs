// `node node.mjs DIST` reads [requests, commands] and prints their answers from the npm build.

import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { isDeepStrictEqual } from 'node:util'

const load = (name) => import(pathToFileURL(`${process.argv[2]}/${name}.js`))
const [trueup, { callTool }, { runCommand }] = await Promise.all(['index', 'tools', 'command'].map(load))

function run({ arguments: words, stdin, files }) {
  const [stdout, stderr] = [[], []]
  const exit = runCommand(words, {
    readStdin: () => Buffer.from(stdin),
    readFile: ({ path }) => Buffer.from(files[path]),
    writeStdout: ({ text }) => void stdout.push(text.toString()),
    writeStderr: ({ text }) => void stderr.push(text.toString()),
  })
  return [exit, stdout.join(''), stderr.join('')]
}

/** A result as JSON, with its places in the units of Rust: bytes, and columns in characters. */
function inBytes(result, text) {
  return JSON.stringify(result, function (key, value) {
    if (key === 'value' || key === 'arguments') return undefined
    if (key === 'column') return Array.from(text.slice(this.offset - value + 1, this.offset)).length + 1
    return ['start', 'end', 'offset'].includes(key) ? Buffer.byteLength(text.slice(0, value)) : value
  })
}

const failure = (error) => ({ error: { ...error, name: undefined, message: error.message } })
const rounded = (value) =>
  JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? Number(part) : part))

/**
 * Where the package gives a value, a double has no spelling to compare. So the bytes are those that the same
 * module prints as a command, provided that the value is what they parse to.
 */
function spelled(value, printed) {
  return isDeepStrictEqual(JSON.parse(rounded(value)), JSON.parse(rounded(JSON.parse(printed))))
    ? printed
    : rounded(value)
}

/** The object that JSON text stands for, if nothing is lost on the way. */
function exactObject(json) {
  try {
    const value = JSON.parse(json)
    return JSON.stringify(value) === json && json.startsWith('{') ? value : undefined
  } catch {
    return undefined
  }
}

const FUNCTIONS = {
  recover: ({ text, schema, effort, allowGuesses }) =>
    inBytes(trueup.recover(text, { schema: schema ?? undefined, effort, allowGuesses }), text),
  validate: ({ text, schema }) => inBytes(trueup.validate(text, schema), text),
  recoverToolCalls: ({ text, tools, stop }) => inBytes(trueup.recoverToolCalls(text, { tools, stop }), text),
  repairToolCall({ name, text, tools }) {
    const repair = trueup.repairToolCall({ name, arguments: text }, { tools })
    // The package leaves out what is the same for every call that was split out.
    const constant = {
      span: { start: 0, end: 0 },
      ...(repair.status === 'resolved' && { dialect: 'provider' }),
    }
    return inBytes({ ...repair, ...constant }, text)
  },
  emitToolCalls({ text, tools, format }) {
    const emitted = trueup.emitToolCalls(trueup.recoverToolCalls(text, { tools }).calls, format, { tools })
    if (typeof emitted === 'string') return JSON.stringify(emitted)
    const words = ['recover-tool-calls', '--tools', 'tools', '--emit', format]
    return JSON.stringify(
      spelled(emitted, run({ arguments: words, stdin: text, files: { tools } })[1].trimEnd()),
    )
  },
  async call({ tool, arguments: json, config }) {
    const words = ['call', tool, '--json', '--config', config ?? '{}']
    const [exit, stdout] = run({ arguments: words, stdin: json })
    const args = exactObject(json)
    const printed = stdout.trimEnd()
    const outcome = args && (await callTool(tool, args, JSON.parse(config) ?? undefined).catch(failure))
    const answer = outcome ? spelled(outcome, printed) : printed
    return exit === 0 ? JSON.stringify(answer) : answer
  },
}

const [requests, commands] = JSON.parse(readFileSync(0, 'utf8'))
const results = []
for (const request of requests) {
  try {
    results.push(await FUNCTIONS[request.function](request))
  } catch (error) {
    results.push(JSON.stringify(failure(error)))
  }
}
process.stdout.write(JSON.stringify([results, commands.map(run)]))
