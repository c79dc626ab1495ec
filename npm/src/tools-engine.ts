// The module that holds every tool. It is loaded at the first call.

import type * as Module from '../generated/tools-exports.js'
import { Engine } from './engine.js'

export type Exports = typeof Module

/** The length of an input that is not handed over. */
export const ABSENT = -1

export const engine = new Engine<Exports>('trueup-tools.wasm')
