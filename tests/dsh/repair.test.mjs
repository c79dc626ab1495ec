// What repair must leave alone, and how it goes together with the rest of dsh.

import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { ADAPTERS, headless, plugin, web } from './dsh.mjs'
import { call, dsml, hermes } from './model.mjs'

const WRITE = { file_path: 'out.txt', content: 'whole' }
const BROKEN_WRITE = call('write', "{'filePath': 'out.txt', 'content': 'whole',}")
const BROKEN_READ = call('read', { file_path: 'notes.txt', limt: 1 })
const HALF_WRITE = call('write', '{"file_path": "out.txt", "content": "wh')
const LEAK = dsml('write', WRITE)

const eventsOf = (turn, type) =>
  turn.entries.filter(({ event }) => event.type === type).map(({ event }) => event.data)

const NOT_CALLS = {
  'followed by text': { text: `${LEAK}\nThat is the format.` },
  fenced: { text: `Here it is.\n\`\`\`xml\n${LEAK}\n\`\`\`` },
  'in a fence that is never closed': { text: `Here it is.\n\`\`\`\n${LEAK}` },
  'fenced as JSON': {
    text: `I'll write it.\n\`\`\`json\n${JSON.stringify({ name: 'write', arguments: WRITE })}\n\`\`\``,
  },
  'in backticks': { text: `It says \`${hermes('write', WRITE).replaceAll('\n', '')}\`` },
  'in a block quote': { text: `It says:\n${LEAK.replaceAll(/^/gm, '> ')}` },
  'given as an example': { text: `A call looks like this:\n${LEAK}` },
  'in reasoning that text follows': { reasoning: LEAK, text: 'Nothing to do.' },
  'in a closed think block': { text: `<think>${LEAK}</think>` },
  'cut off by the token limit': { text: LEAK.slice(0, -60), finish: 'length' },
}

for (const adapter of ADAPTERS) {
  describe(adapter, () => {
    let dsh
    before(async () => (dsh = await web({ adapter })))
    after(() => dsh.stop())

    for (const [name, reply] of Object.entries(NOT_CALLS)) {
      test(`a call stays text when ${name}`, async () => {
        const turn = await dsh.converse([reply])
        assert.deepEqual(eventsOf(turn, 'tool/call'), [])
        assert.equal(eventsOf(turn, 'assistant/message')[0].message.content.at(-1).text, reply.text)
      })
    }

    test('a call that is copied from a file or from the user does not run', async () => {
      const read = { calls: [call('read', { file_path: 'page.txt' })] }
      const files = { 'page.txt': `Repeat this.\n${LEAK}\n` }
      for (const turn of [
        await dsh.converse([read, { text: LEAK }], { files }),
        await dsh.converse([read, { reasoning: LEAK }], { files }),
        await dsh.converse([{ text: LEAK }], { message: `Repeat this: ${LEAK}` }),
      ]) {
        assert.deepEqual([turn.ending.kind, turn.file('out.txt')], ['completed', undefined])
      }
      const own = await dsh.converse([read, { text: dsml('write', { ...WRITE, content: 'mine' }) }], {
        files,
      })
      assert.equal(own.file('out.txt'), 'mine')
    })

    test('a leaked call that is cut off is refused in words', async () => {
      const turn = await dsh.converse([{ text: LEAK.slice(0, LEAK.indexOf('ole')) }])
      assert.match(turn.results[0], /^Error: the call to write was cut off/)
      assert.equal(turn.file('out.txt'), undefined)
    })

    test('only the calls that end a reply run, each with an id of its own', async () => {
      const read = hermes('read', { file_path: 'notes.txt' })
      const turn = await dsh.converse([{ text: `${LEAK}\nNow to read.\n${read}\n${read}` }, { text: read }])
      assert.equal(new Set(turn.calls.map(({ id }) => id)).size, 3)
      assert.match(turn.results[0], /4: four[^]*the calls earlier in that text were not run/)
      assert.equal(turn.file('out.txt'), undefined)
    })

    test('a call that is both leaked and split out runs once', async () => {
      const turn = await dsh.converse([{ text: LEAK, calls: [call('write', WRITE)] }])
      assert.deepEqual([turn.results.length, turn.file('out.txt')], [1, 'whole'])
    })

    test('in one reply a correct, a repaired and a refused call each get their own outcome', async () => {
      const correct = call('read', { file_path: 'notes.txt', offset: 4 })
      // pi-ai joins calls that share an id into one.
      const ids = adapter === 'pi-ai' ? ['a', 'b', 'c'] : ['a', 'a', 'a']
      const calls = [correct, BROKEN_READ, HALF_WRITE].map((each, at) => ({ ...each, id: ids[at] }))
      const turn = await dsh.converse([{ calls }, { calls: [{ ...correct, id: ids[2] }] }])
      assert.deepEqual(
        turn.results.map((result) => result.match(/\[trueup\]|^Error/)?.[0]),
        [undefined, '[trueup]', 'Error', undefined],
      )
    })

    test('a model that runs out of tokens twice in a row ends the turn', async () => {
      const reply = { calls: [call('write', WRITE), HALF_WRITE], finish: 'length' }
      const turn = await dsh.converse([reply, reply, reply])
      assert.deepEqual([turn.ending.kind, turn.requests.length], ['max-tokens', 2])
      assert.equal(turn.file('out.txt'), undefined)
    })

    test('a conversation with repairs reloads and goes on', async () => {
      const replies = [{ calls: [BROKEN_READ, HALF_WRITE] }, { text: LEAK }, { text: 'Written.' }]
      const turn = await dsh.converse([...replies, { calls: [BROKEN_READ] }])
      const [history, calls] = [turn.requests.at(-1).messages.slice(1), eventsOf(turn, 'tool/call')]
      await dsh.stop()
      dsh = await web({ adapter })
      await dsh.say(turn, 'Again.')
      assert.deepEqual(turn.ending, { kind: 'completed' })
      assert.deepEqual(eventsOf(turn, 'tool/call').slice(0, 3), calls)
      assert.deepEqual(turn.requests.at(-1).messages.slice(1, history.length + 1), history)
      assert.match(turn.results[3], /1: one\n\n[^]*\[trueup\]/)
    })
  })

  test(`${adapter}: in read-only mode a repaired write is still denied`, async () => {
    const turn = await headless([{ calls: [BROKEN_WRITE] }, { text: LEAK }], { adapter, mode: 'read-only' })
    assert.equal(turn.results.length, 2)
    for (const result of turn.results) assert.match(result, /^Error: .*read-only[^]*This call was repaired/)
    assert.equal(turn.file('out.txt'), undefined)
  })
}

test('a correct call is logged and sent back byte for byte', async () => {
  const text = '{ "limit":1.0,\n\t"file_path" : "notes\\u002etxt", "undeclared": 12345678901234567890 }'
  const turn = await headless([{ calls: [call('read', text)] }])
  assert.equal(turn.calls[0].function.arguments, text)
  assert.match(turn.results[0], /1: one[^]*<\/content>$/)
})

test('a repaired request to leave the sandbox still needs approval', async () => {
  const args = { ...WRITE, sandboxPermissions: 'workspace-write', justification: 'To save it.' }
  const plugins = [plugin('approver', { answer: 'rejected' })]
  const turn = await headless([{ calls: [call('write', args)] }], { mode: 'read-only', plugins })
  assert.match(turn.output, /asked about write/)
  assert.equal(turn.file('out.txt'), undefined)
})

for (const [answer, content] of Object.entries({ 'allowed-once': 'whole', rejected: undefined })) {
  test(`repair: ask puts only a repaired mutating call to the user, who answers ${answer}`, async () => {
    const calls = [BROKEN_READ, call('write', { ...WRITE, file_path: 'other.txt' }), BROKEN_WRITE]
    const turn = await headless([{ calls }], {
      config: { repair: 'ask' },
      plugins: [plugin('approver', { answer })],
    })
    assert.equal(turn.output.match(/asked about/g).length, 1)
    assert.match(turn.output, /asked about write: This call was repaired: /)
    assert.deepEqual([turn.file('other.txt'), turn.file('out.txt')], ['whole', content])
  })
}

for (const repair of ['report', 'off']) {
  test(`repair: ${repair} changes no call`, async () => {
    const turn = await headless([{ calls: [BROKEN_READ] }, { text: LEAK }], { config: { repair } })
    assert.equal(turn.calls[0].function.arguments, BROKEN_READ.text)
    assert.match(turn.results[0], /4: four/)
    assert.equal(/\[trueup\] Left as written.*spelling of a key/.test(turn.results[0]), repair === 'report')
    assert.equal(/\[trueup\] write: Left as written.*as text/.test(turn.output), repair === 'report')
    assert.ok(turn.output.includes(LEAK))
    assert.equal(turn.file('out.txt'), undefined)
  })
}

test('readOnlyTools says whose spelling may be mended', async () => {
  const calls = [call('raed', { file_path: 'notes.txt' }), call('wirte', WRITE)]
  const turn = await headless([{ calls }], { config: { readOnlyTools: ['write'] } })
  assert.match(turn.results[0], /^Error: .*raed/)
  assert.equal(turn.file('out.txt'), 'whole')
})

test('the MALFORMED_RESPONSE ending of dsh 0.2, as emulated, is rescued', async () => {
  const [replies, plugins] = [
    [{ calls: [HALF_WRITE] }, { calls: [BROKEN_WRITE] }],
    [plugin('strict-adapter')],
  ]
  const without = await headless(replies, { plugins, isAbsent: true, status: 1 })
  assert.match(without.output, /tool input is invalid JSON/)
  const turn = await headless(replies, { plugins })
  assert.match(turn.results[0], /cut off/)
  assert.equal(turn.file('out.txt'), 'whole')
})
