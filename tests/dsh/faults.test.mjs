// The table of docs/dsh.md: each fault through each adapter, with the plugin and without it.

import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { ADAPTERS, web } from './dsh.mjs'
import { call, dsml, hermes } from './model.mjs'

const READ = { file_path: 'notes.txt', limit: 2 }
const TODOS = [{ content: 'Test', status: 'pending' }]
const EDIT = { file_path: 'notes.txt', old_string: 'o', new_string: '0' }
const HALF_WRITE = '{"file_path": "out.txt", "content": "first half'

/** The call that the history holds is this one, it ran, and its result ends with one line on the repair. */
const mended = (name, args, result, note) => (turn) => {
  const { function: sent, id } = turn.calls.at(-1)
  assert.deepEqual([sent.name, JSON.parse(sent.arguments)], [name, args])
  assert.equal(turn.messages('tool').at(-1).tool_call_id, id)
  assert.notEqual(id, '')
  const [output, line, ...more] = turn.results.at(-1).split('\n[trueup] ')
  assert.match(output, result)
  assert.match(line, note)
  assert.deepEqual(more, [])
  assert.match(line, /^This call was repaired.{1,140}$/)
}
const readsTwo = (note) => mended('read', READ, /2: two\n\n/, note)

const refused = (message) => (turn) => {
  assert.match(turn.results.at(-1), message)
  assert.equal(turn.file('out.txt'), undefined)
  for (const { function: sent } of turn.calls) assert.equal(JSON.parse(sent.arguments).constructor, Object)
}

const gives = (result) => (turn) => assert.match(turn.results.at(-1), result)
const ends = (kind) => (turn) => assert.deepEqual([turn.ending.kind, turn.requests.length], [kind, 1])
const notAnObject = gives(/^Error: invalid arguments.*must be an object/)
const lacksPath = gives(/^Error: invalid arguments.*missing required property "file_path"/)
const readsAll = gives(/4: four/)

/** `without` is dsh's own outcome, and `withoutPiAi` that of the other adapter where it differs. */
const FAULTS = {
  'trailing comma': {
    reply: { calls: [call('read', '{"file_path": "notes.txt", "limit": 2,}')] },
    expected: readsTwo(/removed a comma/),
    without: notAnObject,
    withoutPiAi: gives(/2: two\n\n/),
  },
  'missing final brace': {
    reply: { calls: [call('read', '{"limit": 2, "file_path": "notes.txt"')] },
    expected: refused(/^Error: the call to read was cut off before its end and was not run; send it again/),
    without: notAnObject,
    withoutPiAi: gives(/2: two\n\n/),
  },
  'single quotes': {
    reply: { calls: [call('read', "{'file_path': 'notes.txt', 'limit': 2}")] },
    expected: readsTwo(/double quotes/),
    without: notAnObject,
    withoutPiAi: lacksPath,
  },
  'cut inside a string, finish tool_calls': {
    reply: { calls: [call('write', HALF_WRITE)] },
    expected: refused(/^Error: the call to write was cut off before its end and was not run/),
    without: notAnObject,
    withoutPiAi: (turn) => assert.equal(turn.file('out.txt'), 'first half'),
  },
  'cut, finish length': {
    reply: { calls: [call('write', HALF_WRITE)], finish: 'length' },
    expected: refused(/^Error: the reply reached the limit of output tokens, so this call was not run/),
    without: ends('max-tokens'),
  },
  'a string for a number': {
    reply: { calls: [call('read', { ...READ, limit: '2' })] },
    expected: readsTwo(/converted a value.*\/limit/),
    without: gives(/^Error: invalid arguments.*limit/),
  },
  'null for a number': {
    reply: { calls: [call('read', { ...READ, offset: null })] },
    expected: readsTwo(/dropped null.*\/offset/),
    without: gives(/^Error: invalid arguments.*offset/),
  },
  'a stringified array': {
    reply: { calls: [call('todo_write', { todos: JSON.stringify(TODOS) })] },
    expected: mended('todo_write', { todos: TODOS }, /1 pending/, /inside a string/),
    without: gives(/^Error: invalid arguments.*todos/),
  },
  'a required key misspelled': {
    reply: { calls: [call('read', { file_pth: 'notes.txt', limit: 2 })] },
    expected: readsTwo(/spelling of a key.*\/file_path/),
    without: lacksPath,
  },
  'a required key misspelled, on a tool that changes things': {
    reply: { calls: [call('write', { file_pth: 'out.txt', content: 'x' })] },
    expected: refused(/^Error: the call to write .*file_path/),
    without: lacksPath,
  },
  'a required key in camel case': {
    reply: { calls: [call('write', { filePath: 'out.txt', content: 'x' })] },
    expected: mended('write', { file_path: 'out.txt', content: 'x' }, /Created/, /case.*\/file_path/),
    without: lacksPath,
  },
  'an arguments wrapper': {
    reply: { calls: [call('read', { arguments: READ })] },
    expected: readsTwo(/wrapper/),
    without: lacksPath,
  },
  'an optional key misspelled': {
    reply: { calls: [call('read', { file_path: 'notes.txt', limt: 2 })] },
    expected: readsTwo(/spelling of a key.*\/limit/),
    without: readsAll,
  },
  'an optional key in camel case': {
    earlier: [{ calls: [call('read', READ)] }],
    reply: { calls: [call('edit', { ...EDIT, replaceAll: true })] },
    expected(turn) {
      mended('edit', { ...EDIT, replace_all: true }, /updated/, /\/replace_all/)(turn)
      assert.equal(turn.file('notes.txt'), '0ne\ntw0\nthree\nf0ur\n')
    },
    without: gives(/^Error: .*replace_all/),
  },
  'bash without a description': {
    reply: { calls: [call('bash', { command: 'touch out.txt' })] },
    expected: refused(/^Error: the call to bash has invalid arguments: .*description/),
    without: gives(/^Error: invalid arguments.*description/),
  },
  'a tool named raed': {
    reply: { calls: [call('raed', READ)] },
    expected: readsTwo(/spelling of a tool's name/),
    without: gives(/^Error: unknown tool "raed"$/),
  },
  'a tool named Read': {
    reply: { calls: [call('Read', READ)] },
    expected: readsTwo(/case or separators of a tool's name/),
    without: gives(/^Error: unknown tool "Read"$/),
  },
  'a tool named wirte': {
    reply: { calls: [call('wirte', { file_path: 'out.txt', content: 'x' })] },
    expected: refused(/^Error: .*wirte.*write/),
    without: gives(/^Error: unknown tool "wirte"$/),
  },
  'later fragments with an empty id and name': {
    reply: { calls: [call('read', READ, { id: 'call_kept', later: { id: '', name: '' } })] },
    expected(turn) {
      assert.deepEqual([turn.calls[0].id, turn.calls[0].function.name], ['call_kept', 'read'])
      assert.match(turn.results[0], /2: two\n\n/)
    },
    // It would be an unknown tool with no name, but the consistency checks stop that first.
    without: ends('error'),
    withoutPiAi: gives(/2: two\n\n/),
  },
  'DSML in the text': {
    reply: { text: `I'll read it.\n\n${dsml('read', READ)}` },
    expected(turn) {
      readsTwo(/written as text/)(turn)
      assert.equal(turn.messages('assistant')[0].content.trim(), "I'll read it.")
    },
    without: ends('completed'),
  },
  '<tool_call> in the text': {
    reply: { text: hermes('read', READ) },
    expected: readsTwo(/written as text/),
    without: ends('completed'),
  },
  'DSML in the reasoning': {
    reply: { reasoning: `The notes will say.\n${dsml('read', READ)}` },
    expected: readsTwo(/written as text/),
    without: ends('completed'),
  },
}

for (const adapter of ADAPTERS) {
  for (const isAbsent of [false, true]) {
    describe(`${adapter}, ${isAbsent ? 'without' : 'with'} the plugin`, () => {
      let dsh
      before(async () => (dsh = await web({ adapter, isAbsent })))
      after(() => dsh.stop())

      for (const [name, fault] of Object.entries(FAULTS)) {
        const { earlier = [], reply, expected, without, withoutPiAi = without } = fault
        test(name, async () => {
          const turn = await dsh.converse([...earlier, reply])
          if (isAbsent) return (adapter === 'pi-ai' ? withoutPiAi : without)(turn)
          assert.deepEqual(turn.ending, { kind: 'completed' })
          expected(turn)
        })
      }
    })
  }
}
