// `recover` through the npm package, with the boundary, the value and the receipt.

import { compileSchema, recover } from '../../dist/index.js'
import { SIZES, WORDS, call, code, records } from '../inputs.mjs'
import { compare, printTimesHeader } from '../measure.mjs'
import { ajv, checker, repairers } from '../peers.mjs'

function row(name, input, goal, peers = repairers(input), schema = compileSchema(input.schema)) {
  compare(name, { expected: input.value, trueup: () => recover(input.text, { schema }).value, peers, goal })
}

printTimesHeader()
row('Damaged 200 B call', call, 3)
row('Damaged 200 B call, schema inline', call, 3, repairers(call), call.schema)

for (const [script, words] of Object.entries(WORDS)) {
  for (const [size, bytes] of Object.entries(SIZES)) {
    row(`Damaged records, ${script}, ${size}`, records(bytes, words, { damaged: true }), 5)
  }
}

for (const raw of ['newlines', 'quotes']) {
  for (const [size, bytes] of Object.entries(SIZES)) row(`Code with raw ${raw}, ${size}`, code(bytes, raw), 3)
}

for (const [script, words] of Object.entries(WORDS)) {
  for (const [size, bytes] of Object.entries(SIZES)) {
    const input = records(bytes, words, { damaged: false })
    const checked = checker(input.schema)
    row(`Valid records, ${script}, ${size}`, input, 0.5, {
      'JSON.parse + Ajv': () => checked(JSON.parse(input.text)),
    })
  }
}

let schemasMade = 0
const newSchema = () => ({ ...call.schema, title: `schema ${schemasMade++}` })
const valid = JSON.stringify(call.value)
compare('A new schema, used once', {
  expected: call.value,
  trueup: () => recover(valid, { schema: newSchema() }).value,
  peers: {
    'JSON.parse + Ajv': () => {
      const schema = newSchema()
      const value = checker(schema)(JSON.parse(valid))
      ajv.removeSchema(schema)
      return value
    },
  },
  goal: 30,
})
