// The files that a tool's `file` argument can name.

import { readFileSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { TrueupError } from '../errors.js'
import type { FileReader } from '../toolbox.js'

/** Reads the regular files whose real path is under `root`, and none without one. */
export function readerUnder(root: string | undefined): FileReader {
  return (path, maxBytes) => {
    const refusal = (reason: string): TrueupError =>
      new TrueupError('INVALID_ARGS', `cannot read ${JSON.stringify(path)}: ${reason}`)
    if (root === undefined) throw refusal('the server was started without --root, so pass the text itself')
    const real = realPathUnder(root, path)
    // The same words for both, so that they do not tell what exists outside.
    if (real === undefined) throw refusal(`there is no such file under the root, ${root}`)
    const status = statSync(real)
    if (!status.isFile()) throw refusal('it is not a regular file')
    if (status.size > maxBytes) {
      const message = `${JSON.stringify(path)} has ${status.size} bytes, and the limit is ${maxBytes}`
      throw new TrueupError('INPUT_TOO_LARGE', message)
    }
    try {
      return readFileSync(real)
    } catch (error) {
      throw refusal((error as Error).message)
    }
  }
}

function realPathUnder(root: string, path: string): string | undefined {
  try {
    const real = realpathSync(resolve(root, path))
    const inside = relative(root, real)
    return isAbsolute(inside) || inside.split(sep)[0] === '..' ? undefined : real
  } catch {
    return undefined
  }
}
