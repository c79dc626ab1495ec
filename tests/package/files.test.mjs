import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { callTool } from 'trueup/tools'
import { CLIENTS } from './servers/clients.mjs'

const [{ overStdio }] = Object.values(CLIENTS)

test('the file tools work over MCP, and writers do not interleave', async (t) => {
  const root = mkdtempSync(join(tmpdir(), 'trueup-'))
  const file = join(root, 'a.txt')
  writeFileSync(file, '\ufeffold\r\n', { mode: 0o700 })
  const { client } = await overStdio('--root', root)
  t.after(() => client.close().finally(() => rmSync(root, { recursive: true })))
  const call = async (name, args) =>
    (await client.callTool({ name, arguments: args })).structuredContent?.result
  const { digest } = await call('read_file', { path: 'a.txt' })
  const write = (name) =>
    call('apply_file', { path: 'a.txt', expected_digest: digest, replacement: `${name}\n` })
  const written = (await Promise.all(['a', 'b', 'c'].map(write))).filter(Boolean)
  assert.equal(written.length, 1)
  assert.match(readFileSync(file, 'utf8'), /^\ufeff[abc]\r\n$/)
  assert.equal(statSync(file).mode & 0o777, 0o700)
  await call('undo_file', { transaction: written[0].commit.transaction })
  assert.equal(readFileSync(file, 'utf8'), '\ufeffold\r\n')
  assert.equal((await call('recover_files', {})).length, 2)
})

test('the file tools keep to the limits of the MCP server, and show their notes', async (t) => {
  const root = mkdtempSync(join(tmpdir(), 'trueup-'))
  for (const size of [300, 301]) writeFileSync(join(root, `${size}.txt`), 'a'.repeat(size))
  const { client } = await overStdio('--root', root, '--config', '{"maxFileBytes":300,"maxOutputBytes":200}')
  t.after(() => client.close().finally(() => rmSync(root, { recursive: true })))
  const read = (path) => client.callTool({ name: 'read_file', arguments: { path } })
  const { structuredContent, content } = await read('300.txt')
  assert.equal(structuredContent.result.source.length, 300)
  assert.equal(structuredContent.meta.truncated, true)
  assert.match(content[0].text, /\[note\] the result is whole/)
  assert.match((await read('301.txt')).content[0].text, /^INPUT_TOO_LARGE/)
})

test('code of any depth is parsed or refused, and never exhausts the stack', async () => {
  const scripts = [
    '(',
    '[',
    '({a:',
    '`${',
    '!',
    'a=>',
    'a?b:',
    'if(a)',
    'if(a);else ',
    'new ',
    'a:',
    'class{a(){',
    '@',
  ]
  const openers = {
    python: ['(', '[', '-', 'lambda:', 'a+', 'a if a else ', 'not '],
    rust: ['(', '{', '!', '|a,b|', 'if a{}else ', 'a=', 'A::<', 'return '],
    typescript: [...scripts, 'a as A<', 'a.'],
    javascript: ['<a>', '<a b={'],
  }
  const starts = { rust: 'fn f(){', 'a.': 'namespace ' }
  for (const [language, list] of Object.entries(openers)) {
    for (const opener of list) {
      for (const depth of [99, 198, 398, 790, 1990, 50_000]) {
        const source = (starts[opener] ?? starts[language] ?? '') + opener.repeat(depth) + 'a'
        await callTool('inspect_code', { source, language }).catch(({ code }) => {
          assert.equal(code, 'NESTING_TOO_DEEP', `${depth} times ${opener}`)
        })
      }
    }
  }
})
