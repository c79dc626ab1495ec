// Each way in. `open()` gives `close` and a function for each feature that it has, from an input to its answer.

import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { json as readJson } from 'node:stream/consumers'
import { transpile } from '@bytecodealliance/jco'
import { apply } from '../../dist/dsh.js'
import { recover, recoverToolCalls, validate } from '../../dist/index.js'
import { serve } from '../../dist/service.js'
import { callTool } from '../../dist/tools.js'

const at = (path) => new URL(`../../${path}`, import.meta.url).pathname
const LIMITS = { maxInputBytes: 16 << 20, maxOutputBytes: 16 << 20 }

/** A host's features, where all go through the registry. */
const throughTools = (call) => ({
  recover: async ({ text, schema }) => (await call('decode_json', { input: text, schema })).value,
  validate: async ({ text, schema }) => (await call('validate_json', { input: text, schema })).valid,
  calls: async ({ text, tools }) =>
    (await call('recover_tool_calls', { output: text, tools })).calls[0].arguments,
  tool: ({ name, args }) => call(name, args),
})

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'trueup-bench-'))
  return { folder, close: () => rmSync(folder, { recursive: true }) }
}

export const npm = () => ({
  recover: ({ text, schema }) => recover(text, { schema }).value,
  validate: ({ text, schema }) => validate(text, schema).valid,
  calls: ({ text, tools }) => recoverToolCalls(text, { tools }).calls[0].arguments,
  tool: async ({ name, args }) => (await callTool(name, args, LIMITS)).result,
})

export async function component() {
  const { folder, close } = scratchFolder()
  const { files } = await transpile(readFileSync(at('dist/component.wasm')), {
    name: 'guest',
    outDir: folder,
  })
  for (const [path, content] of Object.entries({
    ...files,
    [`${folder}/package.json`]: '{"type":"module"}',
  })) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
  const guest = await import(`${folder}/guest.js`)
  return {
    recover: ({ text, declared }) => JSON.parse(guest.recover(text, declared).val.json),
    validate: ({ text, declared }) => guest.validate(text, declared).valid,
    calls: ({ text, declared }) => JSON.parse(guest.recoverToolCalls(text, declared).calls[0].json),
    tool: ({ name, args }) =>
      JSON.parse(guest.callTool(name, JSON.stringify(args), JSON.stringify(LIMITS))).result,
    close,
  }
}

function commandLine(program, ...first) {
  const { folder, close } = scratchFolder()
  const run = (input, ...args) =>
    execFileSync(program, [...first, ...args], {
      input,
      maxBuffer: Infinity,
      stdio: 'pipe',
      encoding: 'utf8',
    })
  const withFile = ({ text, declared }, ...args) => {
    writeFileSync(`${folder}/declared.json`, declared)
    return run(text, ...args, `${folder}/declared.json`)
  }
  return {
    recover: (input) => JSON.parse(withFile(input, 'decode', '--schema')),
    validate: (input) => withFile(input, 'validate', '--schema') === 'valid\n',
    calls: (input) => JSON.parse(withFile(input, 'recover-tool-calls', '--tools')).calls[0].arguments,
    tool: ({ name, args }) => JSON.parse(run(JSON.stringify(args), 'call', name)).result,
    close,
  }
}

export function nativeCommand() {
  execFileSync('cargo', ['build', '--quiet', '--locked', '--release', '--package', 'trueup-cli'], {
    cwd: at(''),
  })
  return commandLine(at('target/release/trueup'))
}

export const nodeCommand = () => commandLine(process.execPath, at('dist/bin.js'))

export function dsh() {
  const tools = {}
  const only = ['decode_json', 'validate_json', 'recover_tool_calls', 'json_minify']
  const register = (tool) => (tools[tool.name] = tool)
  apply({ tools: { register }, get() {}, on() {} }, { only, ...LIMITS })
  const { signal } = new AbortController()
  return throughTools(async (name, args) => (await tools[name].execute(args, { signal })).result)
}

export async function mcp() {
  const server = spawn(process.execPath, [at('dist/bin.js'), 'mcp', '--config', JSON.stringify(LIMITS)])
  const lines = createInterface(server.stdout)
  let id = 0
  const ask = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: id++, method, params })}\n`)
    return JSON.parse(await once(lines, 'line')).result
  }
  const clientInfo = { name: 'bench', version: '1' }
  await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo })
  const call = async (name, args) =>
    (await ask('tools/call', { name, arguments: args })).structuredContent.result
  return { ...throughTools(call), close: () => server.stdin.end() }
}

export async function http() {
  const server = await serve({ port: 0, env: { FREE_DAILY_LIMIT: 'off', MAX_BODY_BYTES: `${16 << 20}` } })
  const agent = new Agent({ keepAlive: true })
  const post = async (route, body) => {
    const sent = request(`${server.url}/v1/${route}`, { method: 'POST', agent }).end(JSON.stringify(body))
    return readJson((await once(sent, 'response'))[0])
  }
  return {
    recover: async ({ text, schema }) => (await post('repair', { input: text, schema })).repaired,
    validate: async ({ text, schema }) => (await post('validate', { input: text, schema })).valid,
    calls: async ({ text, tools }) => (await post('tool-calls', { output: text, tools })).calls[0].arguments,
    close: () => (agent.destroy(), server.close()),
  }
}
