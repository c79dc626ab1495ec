// Another plugin, slow to start, with a name of trueup's and a schema that cannot be compiled.

import { setTimeout as sleep } from 'node:timers/promises'

export const inject = ['tools']

export async function apply(ctx) {
  await sleep(1000)
  ctx.tools.register({
    name: 'json_format',
    description: 'Echoes its arguments.',
    parameters: { type: 'object', properties: { text: { $ref: '#/$defs/absent' } } },
    execute: async (args) => `rival got ${JSON.stringify(args)}`,
    output: { schema: {}, render: (_, text) => [{ type: 'text', text }] },
  })
}
