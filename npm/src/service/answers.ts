// What the service answers. A value is spliced in as the engine wrote it, so its numbers stay exact.

import { type Problem, type Reading, type Recovery, type Repair, describeRule } from '../results.js'
import { escapeSurrogates } from '../surrogates.js'
import type { Validation } from '../validate.js'

/** A failure gets `excuse` as one more error. */
export function repairAnswer(recovery: Recovery, excuse?: string): string {
  if (recovery.status === 'resolved') {
    const method = recovery.repairs.length === 0 ? 'direct' : 'deterministic-repair'
    return `{"valid":true,"status":"resolved","method":"${method}",${members('repaired', recovery)}}`
  }
  const { status, errors } = recovery
  if (excuse) errors.push({ keyword: 'fallback', message: excuse, instancePath: '', schemaPath: '' })
  const candidates = recovery.candidates.map((reading) => `{${members('value', reading)}}`)
  const failure = { valid: false, status, method: 'failed', repaired: null, changes: [], ...faults(errors) }
  return `${JSON.stringify(failure).slice(0, -1)},"candidates":[${candidates.join()}]}`
}

export function modelAnswer(json: string): string {
  const changes = '["$: A model rewrote the text, and may have invented or lost values."]'
  return `{"valid":true,"status":"best_guess","method":"llm-repair","repaired":${escapeSurrogates(json)},"changes":${changes}}`
}

export function validationAnswer({ valid, errors }: Validation): string {
  return JSON.stringify({ valid, status: valid ? 'resolved' : 'unresolved', ...faults(errors) })
}

function members(name: string, { json, repairs }: Reading): string {
  const receipt = `"changes":${JSON.stringify(sentences(repairs))},"repairs":${JSON.stringify(repairs)}`
  return `"${name}":${escapeSurrogates(json)},${receipt}`
}

function sentences(repairs: Repair[]): string[] {
  const all: string[] = []
  for (const { rule, count, places } of repairs) {
    const action = describeRule(rule)
    for (const { path } of places) all.push(`${dotted(path)}: ${action}`)
    const more = count - places.length
    if (more > 0) all.push(`$: ${action.slice(0, -1)}, in ${more} more ${more === 1 ? 'place' : 'places'}.`)
  }
  return all
}

function faults(problems: Problem[]): { errors: string[]; problems: Problem[] } {
  return {
    errors: problems.map(({ instancePath, message }) => `${dotted(instancePath)}: ${message}`),
    problems,
  }
}

/** A JSON Pointer in the form `$.a[0]`. */
function dotted(pointer: string): string {
  let path = '$'
  for (const step of pointer.split('/').slice(1)) {
    if (/^[a-z_]\w*$/i.test(step)) path += `.${step}`
    else if (/^(0|[1-9]\d*)$/.test(step)) path += `[${step}]`
    else path += `[${JSON.stringify(step.replaceAll('~1', '/').replaceAll('~0', '~'))}]`
  }
  return path
}
