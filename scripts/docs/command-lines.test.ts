import { expect, test } from 'vitest'
import { nodesOf, PAGES, placeOf } from '#testing/pages'
import manifest from '../../package.json' with { type: 'json' }
import { buildProgram } from '../../src/cli/program.ts'

const { commands } = buildProgram(async () => {})
const COMMAND_LINE = /(?:^|[`;&|:$] *)(?:npx )?(?:passband|node \S*cli\.js) ([a-z][^`#;&|\n]*)/gm

function mistakesIn(text: string) {
  const ofCommands = [...text.replaceAll('\\\n', ' ').matchAll(COMMAND_LINE)].flatMap(([, line = '']) => {
    const [name, ...words] = line.trim().split(/\s+/)
    const command = commands.find((one) => one.name() === name)
    if (!command) return [`there is no command ${name}`]
    const flags = words.flatMap((word) => /^\[?(--[a-z-]+)/.exec(word)?.[1] ?? [])
    const unknown = flags.filter((flag) => flag !== '--help' && !command.options.some(({ long }) => long === flag))
    return unknown.map((flag) => `${name} has no ${flag}`)
  })
  const scripts = [...text.matchAll(/npm run (?:-s )?([a-z][\w:-]*)/g)].map(([, name]) => name!)
  const byName = /\b(?:npm (?:i|install|add)|(?:pnpm|yarn) add)(?: -[\w-]+)* passband\b/.test(text)
  return [
    ...ofCommands,
    ...scripts.filter((name) => !Object.hasOwn(manifest.scripts, name)).map((name) => `there is no script ${name}`),
    ...(byName ? ['the package is on no registry'] : []),
  ]
}

test.each(PAGES)('the command lines of %s name real commands and flags', (page) => {
  const code = nodesOf(page).filter((node) => node.type === 'code' || node.type === 'inlineCode')
  const mistakes = code.flatMap((node) => mistakesIn(node.value).map((mistake) => `${placeOf(page, node)} ${mistake}`))
  expect(mistakes).toEqual([])
})

test.each([
  ['npx passband run --seed 1 && passband baseline --anchor', []],
  ['passband check', ['there is no command check']],
  ['npx passband run --anchor', ['run has no --anchor']],
  ['npm run biuld', ['there is no script biuld']],
  ['npm install --save-dev passband', ['the package is on no registry']],
])('%s', (line, mistakes) => {
  expect(mistakesIn(line)).toEqual(mistakes)
})
