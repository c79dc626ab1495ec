// Runs the real dsh, with its consistency checks on, against the scripted model.

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startModel } from './model.mjs'

export const ADAPTERS = ['deepseek', 'pi-ai']
export const NOTES = 'one\ntwo\nthree\nfour\n'

const CHECKED = ['llm', 'session', 'tools', 'agent-loop', 'user-approval']
const TIMEOUT_MS = 120_000

const model = await startModel()
const newFolder = () => mkdtempSync(join(process.env.TRUEUP_SCRATCH, 'run-'))

/** A row that mounts a plugin of plugins/. */
export function plugin(name, config) {
  return { id: name, name: join(import.meta.dirname, 'plugins', `${name}.mjs`), config }
}

function patchFile({ adapter = 'deepseek', config, isAbsent = false, plugins = [] }) {
  const checks = ['dsh-invariants', ...CHECKED.map((name) => `dsh-${name}/invariant`)].map((name, index) => ({
    id: `check-${index}`,
    name: `@deepseek-ai/${name}`,
  }))
  const scripted = {
    api: 'openai-completions',
    baseURL: model.url,
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    models: [{ id: 'm1', contextWindow: 1_000_000, maxTokens: 8192 }],
  }
  const piAi = [
    { id: 'llm-pi-ai', config: { providers: { scripted } } },
    { id: 'agent-default-model', config: { provider: 'scripted', model: 'm1' } },
  ]
  const file = join(newFolder(), 'patch.yml')
  const patch = [{ insert: [...checks, ...plugins] }, { id: 'trueup', config, disabled: isAbsent }]
  writeFileSync(file, JSON.stringify(adapter === 'pi-ai' ? [...patch, ...piAi] : patch))
  return file
}

function launch(profile, options, args, cwd) {
  const env = {
    ...process.env,
    DSH_TELEMETRY_DISABLED: '1',
    DSH_PERMISSION_MODE: options.mode ?? 'workspace-write',
    DEEPSEEK_API_KEY: 'none',
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    ...options.env,
  }
  const stdio = ['ignore', 'pipe', 'pipe']
  const child = spawn('dsh', ['--profile', profile, '--patch', patchFile(options), ...args], {
    cwd,
    env,
    stdio,
  })
  const run = { child, output: '', exited: once(child, 'close') }
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (run.output += data))
  return run
}

async function until(probe, describe) {
  for (const start = Date.now(); Date.now() - start < TIMEOUT_MS; await sleep(25)) {
    const found = await probe()
    if (found) return found
  }
  assert.fail(`timed out: ${describe()}`)
}

/** A script, and a workspace that holds notes.txt and `files`. */
class Conversation {
  cwd = newFolder()

  constructor(replies, files) {
    Object.assign(this, model.script(replies))
    for (const [name, content] of Object.entries({ 'notes.txt': NOTES, ...files })) {
      writeFileSync(join(this.cwd, name), content)
    }
  }

  /** The history as the model last saw it. */
  messages(role) {
    return this.requests.at(-1).messages.filter((message) => message.role === role)
  }

  get results() {
    return this.messages('tool').map(({ content }) => content)
  }

  get calls() {
    return this.messages('assistant').flatMap((message) => message.tool_calls ?? [])
  }

  file(name) {
    const path = join(this.cwd, name)
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined
  }
}

/** One turn in a process of its own. */
export async function headless(replies, options = {}) {
  const conversation = new Conversation(replies, options.files)
  const run = launch('headless', options, [conversation.prompt], conversation.cwd)
  const timer = setTimeout(() => run.child.kill(), TIMEOUT_MS)
  const [status] = await run.exited
  clearTimeout(timer)
  assert.equal(status, options.status ?? 0, run.output)
  return Object.assign(conversation, { output: run.output })
}

/** The web profile, which holds many conversations after one boot. */
export async function web(options = {}) {
  const run = launch('web', options, ['--host', '127.0.0.1', '--port', '0', '--no-open'], newFolder())
  const [url] = await until(
    () => {
      assert.equal(run.child.exitCode, null, run.output)
      return run.output.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/)
    },
    () => run.output,
  )

  async function rpc(method, payload) {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
    const headers = { 'content-type': 'application/json' }
    const { result } = await (await fetch(`${url}/api/${method}`, { method: 'POST', headers, body })).json()
    assert.ok(result.ok, JSON.stringify(result))
    return result.value
  }

  /** Sends a message and waits for the turn's end. `entries` is then the log, with the cards. */
  async function say(conversation, text) {
    const { sessionId } = conversation
    const history = async () => (await rpc('session.history', { sessionId })).events
    const ends = (entries) => entries.filter(({ event }) => event.type === 'turn/end')
    const turns = ends(await history()).length
    await rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
    await until(
      async () => ends((conversation.entries = await history())).length > turns,
      () => run.output,
    )
    conversation.ending = ends(conversation.entries).at(-1).event.data.reason
    return conversation
  }

  return {
    say,
    async converse(replies, { files, message = '' } = {}) {
      const conversation = new Conversation(replies, files)
      conversation.sessionId = (await rpc('session.create', { cwd: conversation.cwd })).sessionId
      return say(conversation, `${conversation.prompt} ${message}`)
    },
    async stop() {
      run.child.kill()
      await run.exited
    },
  }
}
