import { recover } from 'trueup'

const schema = {
  type: 'object',
  properties: {
    city: { type: 'string' },
    days: { type: 'integer' },
    unit: { enum: ['celsius', 'fahrenheit'] },
  },
  required: ['city', 'days', 'unit'],
  additionalProperties: false,
}
const reply = 'Sure!\n```json\n{city: \'Oslo\', "days": "3", "unit": "Celsius",}\n```'

const result = recover(reply, { schema })
console.log(result.status, result.value)
console.log(result.repairs.map((repair) => repair.rule).join(', '))
