import path from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { exactly, invariant, project, rated } from '#testing/project'
import { launchChromium } from '../../../../scripts/images/chromium.ts'

const APP = `export default ({ input, run }) => {
  if (process.env.HEAD && input === 1) throw new Error('down')
  const fails = process.env.HEAD && (input === 30 || (input === 2 && run === 1))
  return {
    output: input === 3 ? 'שלום Passband עולם' : fails ? 'You have 14 days.' : 'You have 30 days.',
    tool_calls: [{ name: fails ? 'guess' : 'look_up', arguments: { text: 'word '.repeat(600) + (input === 7 ? 'okapi' : '') } }],
    state: { animal: input === 8 ? 'tapir' : '' },
  }
}`
let browser: Browser
let report: string
let comparison: string

beforeAll(async () => {
  browser = await launchChromium()
  const app = project({
    'app.mjs': APP,
    'passband.yml': {
      target: { module: 'app.mjs' },
      variants: { head: { target: { env: { HEAD: '1' } } } },
      sampling_policy: exactly(8),
      required_properties: [rated('period', 'contains', { value: '30' }), rated('ends', 'contains', { value: '.' })],
      forbidden_properties: [invariant('leak', 'contains', { value: 'secret' })],
      cases: Array.from({ length: 40 }, (_, input) => ({
        id: `c${input}`,
        slices: ['a_very_long_name_'.repeat(5)],
        input,
      })),
    },
  })
  const job = await app.passband(['run', ...(await app.passband(['baseline'])).asBaseline], { HEAD: '1' })
  report = pathToFileURL(path.join(job.out, 'report.html')).href
  comparison = pathToFileURL(path.join((await app.passband(['compare', '.', 'head'])).out, 'comparison.html')).href
})
afterAll(() => browser.close())

async function open(url: string, width = 1200) {
  const page = await browser.newPage({ offline: true, viewport: { width, height: 740 } })
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(error.message))
  onTestFinished(async () => (await page.close(), expect(errors).toEqual([])))
  await page.goto(url)
  const ids = () => page.locator('#case-rows button').allTextContents()
  return { page, ids, isOpen: () => page.locator('dialog').isVisible() }
}

test('Back closes the case and then undoes the search, and Forward brings both back', async () => {
  const { page, ids, isOpen } = await open(report)
  await page.getByRole('searchbox').pressSequentially('okapi')
  await page.keyboard.press('Enter')
  expect([await isOpen(), page.url()]).toEqual([true, `${report}#q=okapi&case=c7`])
  await page.goBack()
  expect([await isOpen(), await ids()]).toEqual([false, ['c7']])
  await page.goBack()
  expect(await ids()).toHaveLength(30)
  await page.goForward()
  await page.goForward()
  await page.reload()
  expect([await isOpen(), await ids()]).toEqual([true, ['c7']])
  await page.getByRole('button', { name: 'Close' }).click()
  await page.waitForURL(`${report}#q=okapi`)
  await page.goto(`${report}#q=tapir&case=gone`)
  expect([await page.getByRole('alert').innerText(), await ids()]).toEqual([
    expect.stringContaining('no case “gone”'),
    ['c8'],
  ])
})

test('the grid shows the change, worst first, and a row of one property filters by it', async () => {
  const { page, ids } = await open(report)
  const rows = await page.locator('#case-rows tr').allInnerTexts()
  expect(rows.slice(0, 3)).toEqual(
    [/^c1\s.*crashed/s, /^c30\s.*8\/8 → 0\/8/s, /^c2\s.*8\/8 → 7\/8/s].map((row) => expect.stringMatching(row)),
  )
  await page.locator('#slices a[href$="property=ends"]').first().dispatchEvent('click')
  expect(await page.locator('#property').inputValue()).toBe('ends')
  expect(await page.locator('#case-rows tr', { hasText: 'c2' }).first().innerText()).toContain('passing')
  await page.getByRole('searchbox').focus()
  for (let step = 0; step < 33; step++) await page.keyboard.press('ArrowDown')
  expect(await page.evaluate(() => document.activeElement?.textContent)).toBe((await ids())[32])
})

test('on a phone a case opens on its evidence, beside what the base answered, and Close stays in view', async () => {
  const { page } = await open(`${report}#case=c30`, 390)
  expect(await page.locator('dialog del').allTextContents()).toEqual(['30 ', 'look_up '])
  expect(await page.locator('dialog ins').allTextContents()).toEqual(['14 ', 'guess '])
  expect((await page.locator('.finding').first().boundingBox())!.y).toBeLessThan(300)
  await page.locator('dialog').evaluate((dialog) => dialog.scrollTo(0, 2000))
  expect((await page.getByRole('button', { name: 'Close' }).boundingBox())!.y).toBeGreaterThanOrEqual(0)
})

test('a right-to-left reply begins on the right', async () => {
  const { page } = await open(`${report}#case=c3`)
  const [first, last] = await page
    .locator('.before-after pre')
    .first()
    .evaluate((pre) =>
      [pre.firstChild!, pre.lastChild!].map((node) => {
        const range = document.createRange()
        range.selectNode(node)
        return range.getBoundingClientRect().x
      }),
    )
  expect(first).toBeGreaterThan(last!)
})

test('a comparison shows the replies that differ first, and fits a phone', async () => {
  const { page } = await open(comparison, 390)
  expect(await page.locator('#replies article').nth(1).innerText()).toMatch(/30 days.*14 days/s)
  expect(await page.locator('#tradeoff circle').count()).toBe(2)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
})
