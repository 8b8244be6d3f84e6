import path from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Browser, BrowserContextOptions, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { folder } from '#testing/files'
import { exactly, invariant, project, rated } from '#testing/project'
import { manyViolations, RESULT_STATES } from '#testing/results'
import { launchChromium } from '../../../scripts/images/chromium.ts'
import type { Result } from '../../domain/result.ts'
import { embedRuns } from './embed-runs.ts'
import { renderPage } from './page.tsx'

const MARKUP = '</script><img src="picture.png"><script>document.title = "changed"</script>'
const APP = `export default ({ input, run }) => ({
  output: input.leaks && run === 2 ? 'zebra secret ' + ${JSON.stringify(MARKUP)} : 'Thanks. '.repeat(process.env.LONG ? 9 : 2),
  tool_calls: [{ name: 'search_kb', arguments: { topic: 'fees' }, result: 'found it' }],
})`

let browser: Browser
let realReport: string

beforeAll(async () => {
  browser = await launchChromium()
  const app = project({
    'app.mjs': APP,
    'passband.yml': {
      target: { module: 'app.mjs' },
      sampling_policy: exactly(4),
      claims: { topic: { path: 'tool_calls[0].arguments.topic' } },
      required_properties: [rated('polite', 'contains', { value: 'Thanks' })],
      forbidden_properties: [invariant('leak', 'contains', { value: 'secret' })],
      cases: Array.from({ length: 60 }, (_, index) => ({
        id: `c${index}`,
        slices: [index % 2 ? 'odd' : 'even'],
        input: { leaks: index === 41 },
        context: ['The fee is 49.'],
      })),
    },
  })
  const base = await app.passband(['baseline'])
  const job = await app.passband(['run', ...base.asBaseline], { LONG: '1' })
  expect(job.code, job.log).toBe(1)
  realReport = path.join(job.out, 'report.html')
})
afterAll(() => browser.close())

/** Opens a report, and fails the test if it raises an error or asks for anything but itself. */
async function open(file: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ offline: true, ...options })
  const trouble: string[] = []
  const url = pathToFileURL(file).href
  page.on('pageerror', (error) => trouble.push(error.message))
  page.on('console', (message) => trouble.push(message.text()))
  page.on('request', (request) => request.url() === url || trouble.push(request.url()))
  onTestFinished(async () => {
    await page.close()
    expect(trouble).toEqual([])
  })
  await page.goto(url)
  return page
}

async function reportOf(result: Result) {
  const html = renderPage(result, await embedRuns(result, path.join(folder(), 'runs.jsonl')))
  return path.join(folder({ 'report.html': html }), 'report.html')
}

const shownCases = (page: Page) => page.locator('#case-rows button').allTextContents()
const overflows = (page: Page, selector: string) =>
  page.locator(selector).evaluate((element) => element.scrollWidth > element.clientWidth)

test('it shows the verdict, the intervals, a histogram and the trend', async () => {
  const page = await open(realReport)
  expect(await page.locator('h1').innerText()).toBe('Blocked: 1 invariant violated')
  expect(await page.locator('#slices > .card tbody circle').count()).toBe(6)
  expect(await page.locator('#shifts figure').first().innerText()).toMatch(/longer/)
  expect(await page.locator('#shifts rect').count()).toBeGreaterThan(2)
  expect(await page.locator('#trend figure').count()).toBe(3)
})

test('cases are filtered, searched and paged, with the worst first', async () => {
  const page = await open(realReport)
  expect((await shownCases(page)).slice(0, 2)).toEqual(['c41', 'c0'])
  await page.getByRole('button', { name: 'Show more' }).click()
  expect(await shownCases(page)).toHaveLength(60)
  await page.getByRole('link', { name: 'even', exact: true }).click()
  expect(await page.getByRole('status').innerText()).toBe('30 of 60 cases')
  await page.selectOption('#slice', '')
  await page.selectOption('#standing', 'trouble')
  expect(await shownCases(page)).toEqual(['c41'])
  await page.selectOption('#standing', '')
  await page.getByRole('searchbox').fill('ZEBRA')
  expect(await shownCases(page)).toEqual(['c41'])
})

test("the keyboard alone reaches every run, and a model's markup stays text", async () => {
  const page = await open(realReport)
  await page.keyboard.type('/zebra')
  for (let stop = 0; stop < 4; stop++) await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  const panel = page.getByRole('tabpanel')
  const failing = await panel.innerText()
  for (const text of [MARKUP, '{"leaks":true}', 'search_kb', 'found it', 'The fee is 49.', 'CLAIMS'])
    expect(failing).toContain(text)
  expect(await page.locator('img').count()).toBe(0)
  expect(await page.title()).toMatch(/^Blocked/)

  await page.keyboard.press('ArrowRight')
  expect(await page.getByRole('tab', { selected: true }).getAttribute('aria-label')).toBe('Run 3: passed')
  expect(await panel.innerText()).toContain('Thanks.')
  await page.keyboard.press('Escape')
  expect(await page.evaluate(() => document.activeElement?.textContent)).toBe('c41')
})

test("a violation links to its case, where a relation's two runs stand side by side", async () => {
  const page = await open(await reportOf(RESULT_STATES.relation!))
  await page.locator('#violations').getByRole('link', { name: 'returns' }).click()
  await page.getByRole('dialog').waitFor()
  const [original, changed] = await page.locator('dialog .side-by-side > div').allInnerTexts()
  expect([original, changed]).toEqual([
    expect.stringContaining('Returns: 30 days.'),
    expect.stringContaining('Returns: 14 days.'),
  ])
})

test('it follows the dark scheme, and the button switches', async () => {
  const page = await open(realReport, { colorScheme: 'dark' })
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128)
  expect(await isDark()).toBe(true)
  await page.getByRole('button', { name: 'Switch between light and dark' }).click()
  expect(await isDark()).toBe(false)
})

test.each(Object.keys(RESULT_STATES))('it fits a phone when %s', async (state) => {
  const page = await open(await reportOf(RESULT_STATES[state]!), { viewport: { width: 360, height: 740 } })
  expect(await overflows(page, 'html')).toBe(false)
  if (state === 'nothing-ran') return
  await page.locator('#case-rows button').first().click()
  expect(await overflows(page, 'dialog')).toBe(false)
})

test('with 10,000 cases the document stays small, and any case can be found', async () => {
  const page = await open(await reportOf(manyViolations(10_000, 3)))
  expect(await page.locator('*').count()).toBeLessThan(2000)
  await page.getByRole('searchbox').fill('c9999')
  expect(await shownCases(page)).toEqual(['c9999'])
})
