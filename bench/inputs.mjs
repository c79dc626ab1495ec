// What the benchmarks read: each input is `{ schema, value, text }`. The damage is all syntax, since the
// peers repair nothing else.

export const SIZES = { '4 KB': 4e3, '100 KB': 1e5, '1 MB': 1e6 }

export const WORDS = {
  ASCII: 'harbour lantern quiet copper meadow signal winter orchard ledger granite violet'.split(' '),
  Chinese: '港口 灯笼 安静的 铜器 草地 信号灯 冬天 果园 账本 花岗岩 紫罗兰'.split(' '),
}

export const object = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
})
export const string = { type: 'string' }
const strings = { type: 'array', items: string }
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``

export const call = {
  schema: object({
    query: string,
    city: string,
    guests: { type: 'integer', minimum: 1 },
    max_price: { type: 'number' },
    sort: { enum: ['price', 'rating', 'distance'] },
    amenities: strings,
    refundable: { type: 'boolean' },
  }),
  value: {
    query: 'quiet hotel near the old harbour',
    city: 'Bergen',
    guests: 2,
    max_price: 180.5,
    sort: 'rating',
    amenities: ['wifi', 'breakfast', 'sauna'],
    refundable: true,
  },
  text: fenced(
    `{"query": "quiet hotel near the old harbour", "city": 'Bergen', guests: 2, "max_price": 180.5, ` +
      `"sort": "rating", "amenities": ["wifi", "breakfast", "sauna"], "refundable": True,}`,
  ),
}

const RECORDS = object({
  records: {
    type: 'array',
    items: object({
      id: { type: 'integer', minimum: 0 },
      name: string,
      status: { enum: ['open', 'held', 'closed'] },
      score: { type: 'number' },
      active: { type: 'boolean' },
      tags: strings,
      note: string,
    }),
  },
})

/** One of these befalls each record. */
const FAULTS = [
  (json) => json.replace(/\n}$/, ',\n}'),
  (json) => json.replace(/"name": "(.*)"/, "'name': '$1'"),
  (json) => json.replace('"score"', 'score'),
  (json) => json.replace(/true|false/, (word) => word[0].toUpperCase() + word.slice(1)),
]

/** Indented records of about `bytes` in all. */
export function records(bytes, words, { damaged }) {
  const phrase = (seed, length) =>
    Array.from({ length }, (_, at) => words[(seed * 7 + at * 3) % words.length])
  const list = []
  const texts = []
  for (let id = 0, size = 0; size < bytes; id++) {
    const record = {
      id,
      name: phrase(id, 2).join(' '),
      status: ['open', 'held', 'closed'][id % 3],
      score: ((id * 7919) % 10_000) / 100,
      active: id % 5 > 1,
      tags: phrase(id + 1, 2),
      note: phrase(id + 2, 4 + (id % 7)).join(' '),
    }
    const json = JSON.stringify(record, null, 2)
    list.push(record)
    texts.push(damaged ? FAULTS[id % FAULTS.length](json) : json)
    size += Buffer.byteLength(json) + 2
  }
  const text = `{"records": [\n${texts.join(',\n')}\n]}`
  return { schema: RECORDS, value: { records: list }, text: flat(damaged ? fenced(text) : text) }
}

/** A file of about `bytes` in a string, with its `raw` characters, `newlines` or `quotes`, not escaped. */
export function code(bytes, raw) {
  let content = ''
  for (let n = 0; content.length < bytes; n++) {
    content += `function step${n}(items) {\n  let total = items.length * ${n % 97};\n`
    content += `  if (kind === "step${n}" && ready) total += 1;\n  return total + offset;\n}\n`
  }
  const spelled = raw === 'newlines' ? content.replaceAll('"', '\\"') : content.replaceAll('\n', '\\n')
  const text = flat(`{"path": "src/steps.js", "content": "${spelled}"}`)
  return { schema: object({ path: string, content: string }), value: { path: 'src/steps.js', content }, text }
}

/** `count` tools with the call's schema and one parameter of their own, and a turn that calls the last. */
export function manyTools(count) {
  const tools = Array.from({ length: count }, (_, n) => ({
    type: 'function',
    name: `${WORDS.ASCII[n % 11]}_search_${n}`,
    description: `Searches the ${WORDS.ASCII[n % 7]} listings of region ${n}.`,
    inputSchema: { ...call.schema, properties: { ...call.schema.properties, [`filter_${n}`]: string } },
  }))
  const body = JSON.stringify({ name: tools.at(-1).name, arguments: call.value })
  return { tools, value: call.value, text: flat(`我来查一下。\n<tool_call>\n${body}\n</tool_call>`) }
}

/** The text as it comes from a socket, and not as a rope of the pieces that it was joined from. */
export function flat(text) {
  return Buffer.from(text).toString()
}
