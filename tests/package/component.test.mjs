// The component as the package ships it, run in Node through jco.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { test } from 'node:test'
import { transpile } from '@bytecodealliance/jco'
import { listTools } from 'trueup/tools'

const bytes = readFileSync(new URL(import.meta.resolve('trueup/component.wasm')))
const { files, imports } = await transpile(bytes, { name: 'component', outDir: 'transpiled' })
for (const [path, content] of Object.entries(files)) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}
const component = await import('./transpiled/component.js')

test('it imports nothing, and the build refuses a guest that does', () => {
  assert.deepEqual(imports, [])
  const script = `${process.env.TRUEUP_CHECKOUT}/scripts/component.mjs`
  const guest = 'node_modules/trueup/dist/trueup-tools.wasm'
  const { status, stderr } = spawnSync(process.execPath, [script, guest, 'refused.wasm'], {
    encoding: 'utf8',
  })
  assert.equal(status, 1)
  assert.match(stderr, /must have no imports, but has .*host\.perform/)
})

test('recovery and validation have typed results', () => {
  const schema = '{"properties": {"days": {"type": "integer"}}}'
  const { tag, val } = component.recover("{days: '2'}", schema, { effort: 'deep' })
  assert.deepEqual([tag, val.json], ['resolved', '{"days":2}'])
  assert.equal(component.recover('[1, ').tag, 'incomplete')
  const [{ instancePath, column }] = component.validate('{"days": 2.5}', schema).errors
  assert.deepEqual([instancePath, column], ['/days', 10])
})

test('tool calls are recovered, repaired and emitted', () => {
  const tools = '[{"name": "ping"}]'
  const [{ name, json }] = component.recoverToolCalls(
    '<tool_call>{"name": "ping", "arguments": {}}</tool_call>',
    tools,
  ).calls
  assert.equal(component.emitToolCalls([{ name, arguments: json }], 'pythonic'), '[ping()]')
  assert.equal(component.repairToolCall({ name: 'pong', arguments: '{}' }, tools).val.reason, 'unknown_tool')
})

test('the registry is whole, and an error leaves the instance working', async () => {
  assert.deepEqual(
    component.listTools().map(({ name }) => name),
    (await listTools()).map(({ name }) => name),
  )
  assert.throws(
    () => component.callTool('json_minify', '{"text": "["}'),
    ({ payload }) => payload.code === 'MALFORMED_TEXT',
  )
  assert.equal(JSON.parse(component.callTool('json_minify', '{"text": "[ 1.0 ]"}')).result, '[1.0]')
})
