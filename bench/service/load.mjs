// A load generator on bare sockets. An HTTP client would cost more than the servers that it measures.

import assert from 'node:assert/strict'
import { once } from 'node:events'
import { connect } from 'node:net'

const CONNECTIONS = 16

export function requestFor(body) {
  const head = `POST /v1/repair HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n`
  return Buffer.from(`${head}Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
}

/** Opens the connections. Each has one request under way at a time, and every answer must be `expected`. */
export async function openLoad(url, expected) {
  const { hostname: host, port } = new URL(url)
  const wanted = Buffer.from(expected)
  let next

  async function open() {
    const buffer = Buffer.alloc(1 << 16)
    let received
    const callback = (length) => {
      received = received ? Buffer.concat([received, buffer.subarray(0, length)]) : buffer.subarray(0, length)
      assert.equal(received.toString('latin1', 9, 12), '200')
      const body = received.subarray(received.indexOf('\r\n\r\n') + 4)
      if (body.length < wanted.length) return void (received = Buffer.from(received))
      assert.ok(body.equals(wanted))
      received = undefined
      next(socket)
    }
    const socket = connect({ host, port, noDelay: true, onread: { buffer, callback } })
    await once(socket, 'connect')
    return socket
  }

  const sockets = await Promise.all(Array.from({ length: CONNECTIONS }, open))
  return {
    run: (count, requestAt) =>
      new Promise((resolve) => {
        let [sent, idle] = [0, 0]
        next = (socket) =>
          sent < count ? socket.write(requestAt(sent++)) : ++idle === CONNECTIONS && resolve()
        sockets.forEach(next)
      }),
    close: () => sockets.forEach((socket) => socket.destroy()),
  }
}
