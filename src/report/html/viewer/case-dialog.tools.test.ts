import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { exactly, invariant, project, rated } from '#testing/project'
import { launchChromium } from '../../../../scripts/images/chromium.ts'

test('a case opens on the run that violates an invariant, or on the one that the filters found', async () => {
  const job = await project({
    'app.mjs': "export default ({ run }) => ['Thanks.', 'No.', 'Thanks, secret.', 'Thanks, zebra.'][run - 1]",
    'passband.yml': {
      target: { module: 'app.mjs' },
      sampling_policy: exactly(4),
      required_properties: [rated('polite', 'contains', { value: 'Thanks' })],
      forbidden_properties: [invariant('leak', 'contains', { value: 'secret' })],
      cases: [{ id: 'only', input: 'Hello' }],
    },
  }).passband(['run'])
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ offline: true })
  await page.goto(pathToFileURL(path.join(job.out, 'report.html')).href)

  async function openedRun() {
    await page.locator('#case-rows button').click()
    const label = await page.getByRole('tab', { selected: true }).innerText()
    await page.keyboard.press('Escape')
    return label.trim()
  }

  expect(await openedRun()).toBe('3')
  await page.getByRole('searchbox').fill('zebra')
  expect(await openedRun()).toBe('4')
  await page.selectOption('#property', { label: 'polite' })
  expect(await openedRun()).toBe('2')
})
