import fc from 'fast-check'
import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import { expect, test } from 'vitest'
import { awkwardResults, awkwardText } from '#testing/awkward-text'
import { manyViolations, RESULT_STATES, withTexts } from '#testing/results'
import { annotationsOf } from './annotations.ts'
import { renderComment } from './comment/comment.ts'
import { fence, prose, span, table } from './comment/markdown.ts'
import { renderPage } from './html/page.tsx'
import { renderJunit } from './junit.ts'
import { renderTerminal } from './terminal.ts'

const OUR_HTML = /^(<details><summary>[^<>&@#]*<\/summary>|<\/details>|<br>|<sub>|<\/sub>|<code>|<\/code>)$/
const OUR_NODES =
  'root heading paragraph text strong inlineCode code html table tableRow tableCell list listItem blockquote thematicBreak'.split(
    ' ',
  )
const LIVE_ON_GITHUB = /@|#|GH-\d|:\/\/|www\.|\b[\da-f]{7,40}\b|:\w+:/i
const RUNNER_COMMAND = /^\s*::|##\[|[^\P{Cc}\n\t]/mu

const parse = (markdown: string) =>
  fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] })
const nodesIn = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(nodesIn) : [])]
const shownText = (node: Nodes) =>
  nodesIn(node)
    .map((inner) => ('value' in inner ? inner.value : ''))
    .join('')

function expectInert(markdown: string) {
  let depth = 0
  for (const node of nodesIn(parse(markdown))) {
    expect(OUR_NODES).toContain(node.type)
    if (node.type === 'text') expect(node.value).not.toMatch(LIVE_ON_GITHUB)
    if (node.type === 'table') expect(new Set(node.children.map((row) => row.children.length)).size).toBe(1)
    if (node.type !== 'html') continue
    expect(node.value).toMatch(OUR_HTML)
    depth += Number(node.value.startsWith('<details>')) - Number(node.value === '</details>')
    expect(depth).toBeGreaterThanOrEqual(0)
  }
  expect(depth).toBe(0)
  expect(markdown).not.toMatch(RUNNER_COMMAND)
}

test('prose is one paragraph of text and code, and loses no letter', () => {
  const letters = (text: string) => text.replaceAll(/[^a-z]/gi, '')
  fc.assert(
    fc.property(awkwardText, (text) => {
      const markdown = prose(text)
      expectInert(markdown)
      expect(
        nodesIn(parse(markdown)).filter(({ type }) => !['root', 'paragraph', 'text', 'inlineCode'].includes(type)),
      ).toEqual([])
      if (!text.includes('\u001B')) expect(letters(shownText(parse(markdown)))).toBe(letters(text))
    }),
    { seed: 1, numRuns: 600 },
  )
})

test('no text leaves its cell or its fence', () => {
  fc.assert(
    fc.property(awkwardText, awkwardText, (first, second) => {
      const markdown = [
        table(['a', 'b', 'c'], [[prose(first), span(second, 100), 'last']]),
        fence(first),
        'after',
      ].join('\n\n')
      const [grid, ...rest] = parse(markdown).children
      expectInert(markdown)
      expect(grid?.type === 'table' && shownText(grid.children[1]!.children[2]!)).toBe('last')
      expect(rest.map(({ type }) => type)).toEqual(['code', 'paragraph'])
    }),
    { seed: 2, numRuns: 250 },
  )
})

test('whatever a result holds, the comment mentions no one, links nowhere and keeps its shape', () => {
  fc.assert(
    fc.property(awkwardResults, (result) => expectInert(renderComment(result))),
    { seed: 3, numRuns: 80 },
  )
})

test('whatever a result holds, the other reports issue no command, and the page has no element but ours', () => {
  const ours = new Set(Object.values(RESULT_STATES).flatMap((result) => tagsIn(renderPage(result, NO_RUNS))))
  fc.assert(
    fc.property(awkwardResults, (result) => {
      const page = renderPage(result, NO_RUNS)
      const annotations = annotationsOf(result).flatMap(({ title, message }) => [title, message])
      for (const text of [
        page,
        renderJunit(result),
        renderTerminal(result, { color: false, out: 'out' }),
        ...annotations,
      ]) {
        expect(text).not.toMatch(RUNNER_COMMAND)
      }
      expect(tagsIn(page).filter((tag) => !ours.has(tag))).toEqual([])
      expect(page.match(/<\/?script|<!--/g)).toHaveLength(4)
    }),
    { seed: 4, numRuns: 100 },
  )
})

test.each(['`', '|', '@a ', '<'])(
  'the comment stays under the limit, and whole, when every text is thousands of %j',
  (unit) => {
    for (const result of [manyViolations(60, 12), RESULT_STATES.error!, RESULT_STATES['no-baseline']!]) {
      const comment = renderComment(withTexts(result, (text) => text + unit.repeat(3000)))
      expect(comment.length).toBeLessThan(65_000)
      expectInert(comment)
    }
  },
)

const NO_RUNS = { cases: new Map(), complete: false }

function tagsIn(page: string) {
  return page.slice(0, page.lastIndexOf('<script>')).match(/<[\w!/]+/g) ?? []
}
