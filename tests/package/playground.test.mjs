// The installed playground, in Chromium.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { serve as startService } from 'trueup/service'
import { listTools } from 'trueup/tools'
import { serve, visit } from './browser.mjs'

const site = await serve('node_modules/trueup/dist')

async function open(t, hash = '', options = {}) {
  const page = await visit(t, site.url + hash, options)
  const panel = page.getByRole('tabpanel')
  /** The verdict, once the worker has caught up. */
  const verdict = () => panel.locator('[aria-busy=false] .verdict strong').textContent()
  await verdict()
  return {
    page,
    panel,
    verdict,
    field: (name) => panel.getByRole('textbox', { name, exact: true }),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    code: (title) =>
      panel.locator('.card', { has: page.getByRole('heading', { name: title, exact: true }) }).locator('pre'),
  }
}

test('recovery follows typing, and marks and explains each repair', async (t) => {
  const { page, panel, verdict, field, code } = await open(t)
  await field('JSON Schema').fill('{"properties": {"n": {"type": "integer"}}}')
  await field('Model output').clear()
  await field('Model output').pressSequentially('{"é😀": 1.50, n: "9007199254740993"')
  assert.equal(await verdict(), 'Incomplete')
  await page.keyboard.type('}')
  assert.equal(await verdict(), 'Resolved')
  assert.equal(await code('Value').textContent(), '{\n  "é😀": 1.50,\n  "n": 9007199254740993\n}')
  assert.deepEqual(await panel.locator('mark').allTextContents(), ['n', '"9007199254740993"'])

  await panel.getByRole('button', { name: 'Added quotes.' }).focus()
  assert.deepEqual(await panel.locator('mark.is-lit').allTextContents(), ['n'])
  await page.keyboard.press('Enter')
  await page.keyboard.type('"n"')
  await verdict()
  assert.deepEqual(await panel.locator('mark').allTextContents(), ['"9007199254740993"'])

  await field('JSON Schema').fill('{"type": 1}')
  assert.equal(await verdict(), 'Cannot run')
})

test('every example shows what its title promises', async (t) => {
  for (const [hash, expected] of Object.entries({
    '#recovery': ['Resolved', 'Resolved', 'Resolved', 'Incomplete', 'Ambiguous', 'Unresolved'],
    '#calls': ['1 call', '1 call', '2 calls', '1 call', '1 call', 'Nothing to run'],
  })) {
    const { panel, verdict } = await open(t, hash)
    const found = []
    for (const example of await panel.locator('.chip').all()) {
      await example.click()
      found.push((await verdict()).replace(' safe to run', ''))
    }
    assert.deepEqual(found, expected)
  }
})

test('rival readings stand side by side', async (t) => {
  const { press, code } = await open(t)
  await press('Two readings')
  const [first, second] = [await code('Reading 1').boundingBox(), await code('Reading 2').boundingBox()]
  assert.ok(first.y === second.y && first.x + first.width <= second.x)
  assert.notEqual(await code('Reading 1').textContent(), await code('Reading 2').textContent())
})

test('tool calls are offered or refused, emitted and played', async (t) => {
  const { panel, verdict, press, code } = await open(t, '#calls')
  await panel.getByLabel('Format').selectOption('pythonic')
  await verdict()
  assert.match(await code('Emit').textContent(), /^\[get_forecast\(city=.Turku., days=2\)\]$/)

  await press('Play as a stream')
  await code('Content so far')
    .filter({ hasText: /^Let me look that up for you\.$/ })
    .waitFor()
  await code('get_forecast').waitFor()

  await press('Cut off')
  await verdict()
  assert.deepEqual(JSON.parse(await code('get_forecast').textContent()), { city: 'Oslo' })
  assert.match(await panel.locator('.row').textContent(), /delete_file.*cut_off/)
  assert.match(await panel.locator('mark.fault').textContent(), /^<tool_call>.*\/home\/ada\/$/)
})

test('the toolbox loads only when opened, and runs every pure tool from its form', async (t) => {
  site.requests.length = 0
  const { page, panel, verdict, field, code } = await open(t)
  assert.ok(site.requests.includes('/trueup.wasm') && !site.requests.includes('/trueup-tools.wasm'))
  await page.getByRole('tab', { name: 'Toolbox' }).click()
  await verdict()
  const menu = panel.getByLabel('Tool', { exact: true })
  const tools = (await listTools()).filter(({ readOnly }) => readOnly)
  assert.equal(await menu.locator('option').count(), tools.length)
  for (const { name, inputSchema } of tools) {
    await menu.selectOption(name)
    assert.equal(await verdict(), 'Done', name)
    assert.deepEqual(
      await panel.locator('.label code').allTextContents(),
      Object.keys(inputSchema.properties),
    )
  }

  await panel.getByLabel('Find a tool').fill('json_format')
  await menu.selectOption('json_format')
  await field('text').fill('{"b": 1.0, "a": 2}')
  await panel.getByLabel('indent').fill('1')
  await panel.getByLabel('sort_keys').check()
  await verdict()
  assert.equal(await code('Result').textContent(), '{\n "a": 2,\n "b": 1.0\n}')
  await panel.getByLabel('indent').fill('99')
  assert.equal(await verdict(), 'Refused')
})

test('a paste of 1 MB is recovered whole, off the main thread, and the page lays out little of it', async (t) => {
  const { page, panel, verdict, field, press } = await open(t)
  const count = 30_000
  await field('JSON Schema').clear()
  await field('Model output').clear()
  const text = `[${"{id: 1, name: 'Ada', admin: True},\n".repeat(count)}]`
  assert.ok(text.length > 1 << 20)
  await page.evaluate(async (pasted) => {
    await navigator.clipboard.writeText(pasted)
    window.longest = 0
    new PerformanceObserver((list) => {
      window.longest = Math.max(window.longest, ...list.getEntries().map(({ duration }) => duration))
    }).observe({ type: 'longtask' })
  }, text)
  await page.keyboard.press('ControlOrMeta+V')
  await panel.locator('.is-held').waitFor()
  assert.equal(await verdict(), 'Resolved')

  const { modules, laidOut, longest } = await page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    return {
      modules: performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.wasm')).length,
      laidOut: document.body.innerText.length + document.querySelector('textarea').value.length,
      longest: window.longest,
    }
  })
  t.diagnostic(`the longest task on the main thread took ${longest || 'under 50'} ms`)
  assert.equal(modules, 0)
  assert.ok(laidOut < 40_000, `${laidOut} characters`)
  await press('Copy')
  assert.equal(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).length, count)
  await press('Clear')
  assert.equal(await verdict(), 'Ready')
})

test('markup stays text in every view', async (t) => {
  const markup = '</pre></textarea><img src=x onerror=alert(1)><script>alert(1)</script>'
  const json = JSON.stringify({ [markup]: markup })
  const call = (name) => `<tool_call>{"name": "${name}", "arguments": ${json}}</tool_call>`
  for (const [hash, fields] of [
    ['#recovery', { 'JSON Schema': '', 'Model output': `${json.slice(0, -1)},}` }],
    ['#recovery', { 'JSON Schema': '{"additionalProperties": {"type": "null"}}', 'Model output': json }],
    [
      '#calls',
      {
        Tools: '[{"name": "say", "input_schema": {}}]',
        'Raw model output': `${markup}\n${call('say')}${call(markup)}`,
      },
    ],
    ['#toolbox', { text: json }],
  ]) {
    const { page, panel, verdict, field } = await open(t, hash)
    for (const [name, text] of Object.entries(fields)) await field(name).fill(text)
    await verdict()
    assert.match(await panel.locator('.result').textContent(), /<img src=x onerror=alert\(1\)>/)
    assert.equal(await page.locator('main img, main script').count(), 0)
  }
})

test('a link brings each view back, and tells no server', async (t) => {
  for (const [hash, name] of [
    ['#recovery', 'Model output'],
    ['#calls', 'Raw model output'],
    ['#toolbox', 'text'],
  ]) {
    const first = await open(t, hash)
    await first.field(name).fill('["中 😀 #/%"]')
    await first.press('Copy link')
    await first.page.getByText('Link copied').waitFor()
    const link = new URL(await first.page.evaluate(() => navigator.clipboard.readText()))
    assert.equal(link.search, '')
    const second = await open(t, link.hash)
    assert.equal(await second.field(name).inputValue(), '["中 😀 #/%"]')
    assert.equal(await second.verdict(), await first.verdict())

    await second.page.goto(link.href.slice(0, -9))
    await second.page.getByText('This link is damaged').waitFor()
  }
})

test('the service serves the page', async (t) => {
  const { url, close } = await startService({ port: 0, env: {} })
  const page = await visit(t, url)
  t.after(close)
  await page.getByText('Resolved', { exact: true }).waitFor()
  await page.getByRole('tab', { name: 'Toolbox' }).click()
  await page.getByText('Done', { exact: true }).waitFor()
})

test('the keyboard reaches the views and the examples', async (t) => {
  const { page, verdict } = await open(t)
  for (const key of ['Tab', 'ArrowRight']) await page.keyboard.press(key)
  assert.equal(await page.getByRole('tab', { selected: true }).textContent(), 'Tool calls')
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  assert.equal(await verdict(), '2 calls safe to run')
})

test('no view is wider than a phone, and dark mode is dark', async (t) => {
  const { page, verdict } = await open(t, '', { viewport: { width: 320, height: 640 }, colorScheme: 'dark' })
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click()
    await verdict()
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320)
  }
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  assert.ok(Math.max(...background.match(/\d+/g)) < 64, background)
})
