// Runs the examples of README.md and docs/ against the installed package. docs/packaging.md has the convention.

import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { test } from 'node:test'
import { serve, visit } from './browser.mjs'
import { checkout, newProject, run, tarball, tool } from './project.mjs'

/** Commands that a test of the package cannot run, each with what runs it instead. */
const RUN_ELSEWHERE = [
  [/^(cargo install|npm install .*git\+|git clone|cd trueup$)/, 'the recipe test-installs'],
  [/^dsh /, 'the recipes test-dsh and test-installs'],
  [/^(npx )?wrangler /, 'the tests of the service, which stop at a dry run'],
  [/^wasmtime /, 'the recipe equivalence, which embeds wasmtime'],
]
/** What the commands use of a checkout. */
const LENT = ['cli/tests/files', 'dist', 'node_modules/@bytecodealliance/jco', 'node_modules/.bin/jco']
const RECIPE = /^(?:\w+=\S+ )*scripts\/just ([\w-]+)/
const SERVER = /^(?:\w+=\S+ )*(?:npx )?trueup serve\b/
const BLOCK = /^```(\w*)\n(.*?)^```\n(?=\n```text\n(.*?)^```$|)/gms

const read = (path) => readFileSync(join(checkout, path), 'utf8')
const pages = ['README.md', ...readdirSync(`${checkout}/docs`).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
)
const squeezed = (text) => text.replace(/\s+/g, ' ').trim()

/** The text itself, with anything in place of each `…`. */
const patternOf = (text) =>
  new RegExp(`^${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*')}$`, 's')

function runModule(code, language, name) {
  const file = `${name}.${language === 'ts' ? 'mts' : /\brequire\(/.test(code) ? 'cjs' : 'mjs'}`
  writeFileSync(file, code)
  if (language === 'ts') run('.', tool('tsc'), '--strict', '--module', 'nodenext', '--skipLibCheck', file)
  return run('.', process.execPath, file.replace(/mts$/, 'mjs'))
}

/** What follows `console.log(…) //` must be printed, in that order. */
function checkComments(code, printed) {
  let rest = squeezed(printed)
  for (const [, comment] of code.matchAll(/\bconsole\.log\(.*\) \/\/ (.*)$/gm)) {
    const at = rest.indexOf(squeezed(comment))
    assert.ok(at >= 0, `expected ${comment}\nprinted ${printed}`)
    rest = rest.slice(at + squeezed(comment).length)
  }
}

/** One page's commands share a project, and any server that they start. */
class Shell {
  #t
  #cwd
  #server

  constructor(t) {
    this.#t = t
  }

  get cwd() {
    if (this.#cwd) return this.#cwd
    this.#t.after(() => this.#stopServer())
    this.#cwd = newProject(this.#t, {})
    for (const path of LENT) {
      mkdirSync(dirname(join(this.#cwd, path)), { recursive: true })
      symlinkSync(join(checkout, path), join(this.#cwd, path), 'junction')
    }
    return this.#cwd
  }

  get #options() {
    const PATH = join(this.cwd, 'node_modules/.bin') + delimiter + process.env.PATH
    // npx must never fetch a package of the same name.
    return {
      cwd: this.cwd,
      env: { ...process.env, PATH, npm_config_yes: 'false', npm_config_prefer_offline: 'true' },
    }
  }

  async run(script, { showsErrors }) {
    let printed = ''
    let pending = []
    const flush = () => {
      if (pending.length > 0) printed += this.#runNow(pending.join('\n'), showsErrors)
      pending = []
    }
    for (const line of script.replaceAll('\\\n', '').trimEnd().split('\n')) {
      const recipe = line.match(RECIPE)?.[1]
      const elsewhere = RUN_ELSEWHERE.find(([pattern]) => pattern.test(line))
      if (recipe) assert.match(read('justfile'), new RegExp(`^${recipe}[ :]`, 'm'), `no recipe ${recipe}`)
      else if (elsewhere) this.#t.diagnostic(`left to ${elsewhere[1]}: ${line}`)
      else if (SERVER.test(line)) {
        flush()
        await this.#startServer(line)
      } else
        pending.push(line.replace(/^npm install trueup\b/, `npm install --no-audit --no-fund '${tarball}'`))
    }
    flush()
    return printed
  }

  #runNow(script, showsErrors) {
    for (const [request] of script.matchAll(/\bcurl\b.*/g)) {
      const isOwn = ['127.0.0.1', 'localhost'].some((host) =>
        request.includes(`${host}:${this.#server?.port}`),
      )
      assert.ok(isOwn, `this must ask a server that the page has started: ${request}`)
    }
    const options = { ...this.#options, input: '', encoding: 'utf8', timeout: 60_000 }
    const { status, stdout, stderr } = spawnSync(
      'sh',
      ['-ec', showsErrors ? `exec 2>&1\n${script}` : script],
      options,
    )
    // A transcript may show a refusal, and is judged by what it prints.
    assert.ok(showsErrors || status === 0, `${script}\n${stdout}${stderr}`)
    return stdout
  }

  async #startServer(line) {
    await this.#stopServer()
    const child = spawn('sh', ['-c', line.replace(/\s*&\s*$/, '')], { ...this.#options, detached: true })
    const closed = once(child, 'close')
    let output = ''
    const port = await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (data) => {
          const address = (output += data).match(/http:\/\/(?:127\.0\.0\.1|localhost):(\d+)\D/)
          if (address) resolve(address[1])
        })
      }
      void closed.then(() => reject(new Error(`${line}\n${output}`)))
    })
    this.#server = { child, closed, port }
  }

  async #stopServer() {
    if (!this.#server) return
    process.kill(-this.#server.child.pid)
    await this.#server.closed
    this.#server = undefined
  }
}

const RUNNERS = {
  js: ({ code, name }) => runModule(code, 'js', name),
  ts: ({ code, name }) => runModule(code, 'ts', name),
  sh: ({ code, shell }) => shell.run(code, { showsErrors: false }),
  async console({ code, shell }) {
    for (const exchange of code.split(/^\$ /m).slice(1)) {
      const [, command, expected] = exchange.match(/^(.*?[^\\])\n(.*)$/s)
      const printed = await shell.run(command, { showsErrors: true })
      assert.match(printed.trimEnd(), patternOf(expected.trimEnd()))
    }
    return ''
  },
  async html({ code, name, t }) {
    writeFileSync(`${name}.html`, code)
    const page = await visit(t, `${(await serve('.')).url}${name}.html`)
    if (page.logs.length === 0) await page.waitForEvent('console', (message) => message.type() === 'log')
    return page.logs.join('\n')
  },
}
const NOT_PROGRAMS = ['', 'text', 'json', 'jsonc', 'yaml', 'toml', 'diff', 'csv', 'markdown', 'wit']

for (const path of pages) {
  test(path, async (pageTest) => {
    const text = read(path)
    const shell = new Shell(pageTest)
    for (const { 1: language, 2: code, 3: expected, index } of text.matchAll(BLOCK)) {
      // Rust examples are doctests of the crate.
      if (language === 'rust' || NOT_PROGRAMS.includes(language)) continue
      const line = text.slice(0, index).split('\n').length
      await pageTest.test(`${language} at line ${line}`, async (t) => {
        assert.ok(language in RUNNERS, `use one of ${Object.keys(RUNNERS).join(', ')}`)
        const name = `example-${path.replace(/\W/g, '-')}-${line}`
        const printed = await RUNNERS[language]({ code, name, shell, t })
        checkComments(code, printed)
        if (expected !== undefined) assert.equal(printed.trimEnd(), expected.trimEnd())
      })
    }
  })
}
