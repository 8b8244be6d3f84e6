import { expect, test } from 'vitest'
import { fillTemplates, templateIssues } from './template.ts'

const scope = { input: { id: 7, tags: ['a'], text: '{{ input.id }}', no: false } }

test.each([
  ['{{ input.id }}', 7],
  ['{{input.tags}}', ['a']],
  ['{{ input.no }}', false],
  ['order {{ input.id }}: {{ input.tags }}', 'order 7: ["a"]'],
  ['{{ input.text }}', '{{ input.id }}'],
  ['{{ {"a": {"b": input.id}} }}', { a: { b: 7 } }],
  ['{{ "{{" }}name{{ "}}" }}', '{{name}}'],
  ['never closed {{ input', 'never closed {{ input'],
  ['', ''],
])('%s', (template, value) => {
  expect(fillTemplates({ nested: [template] }, scope)).toEqual({ nested: [value] })
})

test('a mistake has its path', () => {
  expect(templateIssues({ args: { id: 'a {{ inptu.id }}' } }, ['input'])).toMatchObject([
    { path: ['args', 'id'], remedy: expect.stringContaining('`input`') },
  ])
})
