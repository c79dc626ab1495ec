import type { DialectId as BuiltInId } from '../../generated/vocabulary.js'
import { engine } from '../engine.js'
import { Snapshot, cachedByContent } from '../snapshot.js'
import { Store, Stored } from '../store.js'

/** A built-in dialect's id, with or without `.v1`, or a custom one's. */
export type DialectId = BuiltInId | (string & {})

/**
 * How a model writes tool calls. Each marker is a list of forms: the first is the one that the dialect
 * writes, and the others are read too. A form may hold slots, such as `{name}`, and optional parts as `{?…}`.
 */
export interface Dialect {
  id: string
  /** What stands before and after all the calls of a turn. */
  sectionOpen?: readonly string[]
  sectionClose?: readonly string[]
  /** What stands before and after a call, or the list. */
  open?: readonly string[]
  close?: readonly string[]
  /** What is left of `open` where a server has stripped the special tokens. */
  stripped?: readonly string[]
  /** For a dialect that has all its calls between one pair of markers: the text around `{calls}`. */
  list?: string | null
  /** What stands between two calls. */
  separator?: string
  /** The shape of an id, from `{random:LENGTH}`, `{index}` and `{name}`. */
  ids?: string | null
  /** How the arguments are written. */
  body:
    | { envelope: { call: string } }
    | { object: { stringToken?: string | null } }
    | {
        tagged: {
          open: readonly string[]
          close: readonly string[]
          itemKey?: string | null
          escapesKeys?: boolean
        }
      }
    | 'python'
}

/** The built-in dialects, in the form that `customDialects` takes. */
export function listDialects(): Dialect[] {
  return JSON.parse(engine.use((core) => core.call('', (exports) => exports.list_dialects()).text()))
}

const store = new Store('compile_dialects')

export const prepareDialects = cachedByContent((dialects) => {
  const snapshot = new Snapshot(dialects)
  return { made: new Stored(store, snapshot.json), snapshot }
})
