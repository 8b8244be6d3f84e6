import { outcomeOn, outputs, required, statuses } from '#testing/checks'
import { expect, test } from 'vitest'

test.each([
  ['characters', 'né 👍', 4],
  ['words', '- It costs €1,249.50 — really', 4],
  ['sentences', 'Ask Dr. Lee, e.g. today. It is 4.5 km! Right?\n1. Go', 4],
  ['lines', 'a\n\nb\n', 2],
  ['items', '[1, [2, 3]]', 2],
])('length in %s', async (unit, output, count) => {
  expect(await outcomeOn(required('length', { unit, min: count, max: count }), { output })).toEqual({ status: 'pass' })
  expect(await statuses(required('length', { unit, min: count + 1 }), outputs(output))).toBe('fail')
})

test('words are counted in a language without spaces', async () => {
  expect(await statuses(required('length', { unit: 'words', max: 2 }), outputs('今日は天気がとても良いです'))).toBe(
    'fail',
  )
})

test('a section is a heading or a label, not a mention', async () => {
  const replies = outputs(
    '## 1. Summary\nText\n\n**Next steps:** call us',
    'NEXT STEPS\nCall us.\nSummary: text',
    'A summary follows, with next steps.',
    '```\nSummary\nNext steps\n```',
  )
  const sections = ['Summary', 'Next steps']
  expect(await statuses(required('sections', { sections }), replies)).toBe('pass pass fail fail')
  expect(await statuses(required('sections', { sections, ordered: true }), replies)).toBe('pass fail fail fail')
})
