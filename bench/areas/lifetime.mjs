// A million mixed calls in one process, failures among them, with schemas and streams that are dropped.

import { execFileSync } from 'node:child_process'

const script = new URL('../lifetime.mjs', import.meta.url).pathname
execFileSync(process.execPath, ['--expose-gc', script], { stdio: 'inherit' })
