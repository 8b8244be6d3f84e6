import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { awkwardResults, awkwardText } from '#testing/awkward-text'
import { blockedResult, cleanResult } from '#testing/results'
import { launchChromium } from '../../../scripts/images/chromium.ts'
import { cmarkGfm, commentPage } from '../../../scripts/images/comment-page.ts'
import { reproduceCommand } from '../words/commands.ts'
import { renderComment } from './comment.ts'
import { fence } from './markdown.ts'

const OUR_TAGS = 'h3 h4 p br hr strong code pre sub blockquote ul li table thead tbody tr th td details summary'.split(
  ' ',
)

test("GitHub's parser finds no element but ours, whatever a result holds", () => {
  fc.assert(
    fc.property(awkwardResults, (result) => {
      const html = cmarkGfm(renderComment(result))
      const tags = Array.from(html.matchAll(/<([^\s>]+)/g), ([, tag]) => tag!)
      expect(tags.filter((tag) => !OUR_TAGS.includes(tag.replace('/', '')))).toEqual([])
      expect(tags.filter((tag) => tag === 'details')).toHaveLength(tags.filter((tag) => tag === '/details').length)
      expect(html.replaceAll(/<code[^]*?<\/code>/g, '')).not.toMatch(/[@#]/)
    }),
    { seed: 6, numRuns: 200 },
  )
})

test('a shell hands the printed command the very id of the case', () => {
  const ids = awkwardText.filter((id) => /^[^-]/.test(id) && !id.includes('\u0000') && !/\p{Cs}/u.test(id))
  fc.assert(
    fc.property(ids, (id) => {
      const [, printed] = fence(reproduceCommand(cleanResult(), id)).split('\n')
      expect(execFileSync('bash', ['-c', `passband() { printf %s "$3"; }; ${printed}`], { encoding: 'utf8' })).toBe(id)
    }),
    { seed: 7, numRuns: 200 },
  )
})

test('the first screen shows the verdict, its cause and what to do', async () => {
  const browser = await launchChromium()
  try {
    const page = await browser.newPage({ viewport: { width: 860, height: 700 } })
    await page.setContent(commentPage(renderComment(blockedResult())))
    for (const text of [
      'Blocked',
      'To do:',
      'The reply states no amount',
      'passband run --case cancel_with_fee',
      '62% (124/200)',
    ]) {
      const box = await page.getByText(text).first().boundingBox()
      expect(box!.y + box!.height, text).toBeLessThan(700)
    }
    await page.setContent(commentPage(renderComment(cleanResult())))
    expect((await page.locator('main').innerText()).split('\n').filter(Boolean)).toHaveLength(4)
  } finally {
    await browser.close()
  }
})
