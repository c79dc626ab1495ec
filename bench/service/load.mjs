// A load generator on bare sockets. An HTTP client would cost more than the servers that it measures.

import assert from 'node:assert/strict'
import { connect } from 'node:net'

const CONNECTIONS = 16

/** Posts `count` requests, one at a time on each connection. Every answer's body must be `expected`. */
export async function load(url, bodyOf, expected, count) {
  const { hostname, port, host } = new URL(url)
  const wanted = Buffer.from(expected)
  let sent = 0
  const request = (body) =>
    `POST /v1/repair HTTP/1.1\r\nHost: ${host}\r\nContent-Type: application/json\r\n` +
    `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`
  const run = (resolve, reject) => {
    const socket = connect({ host: hostname, port, noDelay: true })
    const next = () => (sent < count ? socket.write(request(bodyOf(sent++))) : socket.end(resolve))
    let received
    socket.on('connect', next).on('error', reject)
    socket.on('data', (chunk) => {
      received = received ? Buffer.concat([received, chunk]) : chunk
      assert.equal(received.toString('latin1', 9, 12), '200')
      const body = received.subarray(received.indexOf('\r\n\r\n') + 4)
      if (body.length < wanted.length) return
      assert.ok(body.equals(wanted))
      received = undefined
      next()
    })
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, () => new Promise(run)))
}
