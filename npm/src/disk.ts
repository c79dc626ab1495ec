// The `Disk` trait of the file tools, in Node.

import * as fs from 'node:fs'
import { hostname } from 'node:os'
import type { Operations } from './command.js'

/** `limit` says whether a new file or folder is private. A second path follows the first after a NUL. */
export const DISK: Operations = {
  kind({ path }) {
    const found = fs.lstatSync(path)
    return Buffer.from(found.isFile() ? String(found.size) : found.isDirectory() ? 'folder' : 'other')
  },
  create({ path, text, limit }) {
    const [own, model] = path.split('\0') as [string, string?]
    withFile(fs.openSync(own, 'wx', limit ? 0o600 : 0o666), (file) => {
      fs.writeFileSync(file, text)
      if (model !== undefined) {
        const { uid, gid, mode } = fs.statSync(model)
        if (failureOf(() => fs.fchownSync(file, uid, gid))) failureOf(() => fs.fchownSync(file, -1, gid))
        fs.fchmodSync(file, mode & 0o7777)
      } else if (limit && text.length === 0) return
      fs.fsyncSync(file)
    })
  },
  rename: ({ path }) => fs.renameSync(...(path.split('\0') as [string, string])),
  remove: ({ path }) => fs.unlinkSync(path),
  makeFolder: ({ path, limit }) => fs.mkdirSync(path, limit ? 0o700 : 0o777),
  list: ({ path }) => Buffer.from(fs.readdirSync(path).join('\0')),
  syncFolder: ({ path }) => withFile(fs.openSync(path, 'r'), fs.fsyncSync),
  now: () => Buffer.from(String(Date.now())),
  pause: ({ limit }) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, limit),
  process: () => Buffer.from(`${hostname()}\0${process.pid}`),
  isRunning: ({ limit }) => Buffer.from(String(failureOf(() => process.kill(limit, 0)) !== 'ESRCH')),
}

function withFile(file: number, use: (file: number) => void): void {
  try {
    use(file)
  } finally {
    fs.closeSync(file)
  }
}

function failureOf(attempt: () => unknown): string | undefined {
  try {
    attempt()
    return undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code
  }
}
