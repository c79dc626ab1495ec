// Answers the cases of v8.rs with V8's own RegExp.
import { readFileSync } from 'node:fs'

function answer({ pattern, flags, text, replacement }) {
  let regexp
  try {
    regexp = new RegExp(pattern, `${flags}gd`)
  } catch {
    return null
  }
  const matches = [...text.matchAll(regexp)]
  const replaced = text.replace(regexp, replacement)
  const found = matches.map((match) => ({
    index: match.index,
    line: text.slice(0, match.index).split('\n').length,
    match: match[0],
    groups: match.slice(1).map((group) => group ?? null),
    named: Object.fromEntries(
      Object.entries(match.groups ?? {}).map(([name, group]) => [name, group ?? null]),
    ),
  }))
  const isWhole = matches.every((match) => match.every((group) => group?.isWellFormed() ?? true))
  return {
    ranges: matches.map((match) => [...match.indices].map((range) => range ?? null)),
    found: isWhole ? found : null,
    replaced: replaced.isWellFormed() ? replaced : null,
  }
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, 'utf8')).map(answer)))
