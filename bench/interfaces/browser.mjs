// The browser build in Chromium. The page does the timing, so that the way to it does not count.

import { launch, serveFolder } from '../../tests/package/chromium.mjs'

export async function browser() {
  const [chromium, site] = [
    await launch(),
    await serveFolder(new URL('../../dist', import.meta.url).pathname),
  ]
  const page = await chromium.newPage()
  await page.goto(site.url)
  const repeat = (feature, input, calls) =>
    page.evaluate(
      async ([feature, { text, schema, tools, name, args }, calls]) => {
        const [trueup, { callTool }] = [await import('/browser/index.js'), await import('/browser/tools.js')]
        const run = {
          recover: () => trueup.recover(text, { schema }).value,
          validate: () => trueup.validate(text, schema).valid,
          calls: () => trueup.recoverToolCalls(text, { tools }).calls[0].arguments,
          tool: async () => (await callTool(name, args, { maxInputBytes: 1e7, maxOutputBytes: 1e7 })).result,
        }[feature]
        const [answer, start] = [await run(), performance.now()]
        for (let call = 0; call < calls; call++) await run()
        return JSON.stringify({ answer, ms: (performance.now() - start) / calls })
      },
      [feature, input, calls],
    )
  return {
    repeat: async (...job) => JSON.parse(await repeat(...job)),
    close: () => (site.close(), chromium.close()),
  }
}
