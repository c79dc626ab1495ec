// Rendering Markdown beside markdown-it, and how the time of an edit grows.

import MarkdownIt from 'markdown-it'
import { callTool } from '../../dist/tools.js'
import { WORDS } from '../inputs.mjs'
import { compare, figure, printHeader, printRow, printTimesHeader, time } from '../measure.mjs'

/** A manual: prose with inline markup, lists, quotes and code. */
function manual(bytes, words) {
  let count = 0
  const say = (length) => Array.from({ length }, () => words[(count++ * 7) % words.length]).join(' ')
  const sections = []
  for (let size = 0; size < bytes; size += Buffer.byteLength(sections.at(-1))) {
    const n = sections.length
    const blocks = [
      `## Part ${n}`,
      `${say(9)}, *${say(2)}* & **${say(1)}**.\n${say(8)} \`run(${n})\` [${say(2)}](/part/${n} "${say(1)}").`,
      `- ${say(5)}\n- ${say(4)} [guide ${n}]\n  1. ${say(3)}\n  2. ${say(4)}`,
      `> ${say(12)}.\n> ${say(7)}.`,
      `\`\`\`js\nif (depth < ${n}) log("${say(2)}")\n\`\`\``,
      `${say(14)}.\n${say(13)}: ${say(4)}.`,
      `[guide ${n}]: /guide/${n}`,
    ]
    sections.push(`${blocks.join('\n\n')}\n\n`)
  }
  return Buffer.from(sections.join('')).toString()
}

const table = (n) =>
  `| Port | Tide |\n| --- | --- |\n| Vigo | ${n} |\n| Brest | *low* |\n\nSee https://example.org/${n}.\n\n`
const withExtensions = (source) =>
  source.replaceAll(/^## Part (\d+)\n\n/gm, (heading, n) => heading + table(n))

async function row(label, args, peer, goal) {
  const expected = (await callTool('render_markdown', args)).result
  compare(label, {
    expected,
    // callTool has done all its work when it returns, so the timing need not wait for its promise.
    trueup: () => (callTool('render_markdown', args), expected),
    peers: { 'markdown-it': () => peer.render(args.source) },
    goal,
  })
}

const [commonmark, gfm] = [new MarkdownIt('commonmark'), new MarkdownIt({ linkify: true })]
printTimesHeader()
await row('CommonMark, ASCII, 700 B', { source: manual(1, WORDS.ASCII), dialect: 'commonmark' }, commonmark)
for (const [script, words] of Object.entries(WORDS)) {
  const source = manual(200e3, words)
  await row(`CommonMark, ${script}, 200 KB`, { source, dialect: 'commonmark' }, commonmark, 2)
  await row(`GFM, ${script}, 200 KB`, { source: withExtensions(manual(177e3, words)) }, gfm, 2)
}

console.log()
printHeader('Tool', '200 KB', '2 MB')
const jobs = { inspect_markdown: {}, plan_markdown_section: { heading: 'Part 100', body: 'New.' } }
for (const [tool, more] of Object.entries(jobs)) {
  const times = []
  for (const bytes of [200e3, 2e6]) {
    const args = { source: manual(bytes, WORDS.ASCII), ...more }
    await callTool(tool, args)
    times.push(`${figure(time(() => void callTool(tool, args)))} ms`)
  }
  printRow(tool, ...times)
}
