import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '#testing/files'
import { nodesOf, nodesUnder, PAGES, placeOf } from '#testing/pages'

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(file: string) {
  const seen = new Map<string, number>()
  return nodesOf(file)
    .filter((node) => node.type === 'heading')
    .map((heading) => {
      const text = nodesUnder(heading).map((node) => ('value' in node ? node.value : ''))
      const anchor = text
        .join('')
        .toLowerCase()
        .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-')
      const earlier = seen.get(anchor) ?? 0
      seen.set(anchor, earlier + 1)
      return earlier === 0 ? anchor : `${anchor}-${earlier}`
    })
}

const anchors = new Map<string, string[]>()

function resolves(page: string, url: string) {
  if (/^[a-z]+:/.test(url)) return true
  const [name = '', anchor] = decodeURI(url).split('#')
  const file = name === '' ? path.join(ROOT, page) : path.join(ROOT, path.dirname(page), name)
  if (!fs.existsSync(file)) return false
  if (anchor === undefined || !file.endsWith('.md')) return true
  if (!anchors.has(file)) anchors.set(file, anchorsOf(file))
  return anchors.get(file)!.includes(anchor)
}

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = nodesOf(page).flatMap((node) => {
    const inHtml =
      node.type === 'html' ? [...node.value.matchAll(/(?:src|href)="([^"]+)"/g)].map((found) => found[1]!) : []
    const urls = 'url' in node ? [node.url] : inHtml
    return urls.filter((url) => !resolves(page, url)).map((url) => `${placeOf(page, node)} ${url}`)
  })
  expect(broken).toEqual([])
})

test('a missing page or heading is noticed', () => {
  const urls = ['reference.md#exit-codes', 'reference.md#exit-code', 'nowhere.md']
  expect(urls.map((url) => resolves('docs/tutorial.md', url))).toEqual([true, false, false])
})
