import fs from 'node:fs'
import { actionSection } from './action-section.ts'
import { commandSection, exitCodeSection } from './command-sections.ts'
import { section } from './markdown.ts'
import {
  caseSection,
  changeSection,
  oracleSection,
  propertySection,
  suiteSection,
  targetSection,
} from './suite-sections.ts'

export async function referencePage(): Promise<string> {
  const sections = [
    suiteSection(),
    caseSection(),
    propertySection(),
    oracleSection(),
    targetSection(),
    changeSection(),
    commandSection(),
    exitCodeSection(),
    await actionSection(),
  ]
  const body = withRules(sections.join('\n\n'), fs.readFileSync(new URL('rules.md', import.meta.url), 'utf8'))
  const titles = Array.from(body.matchAll(/^## (.+)/gm), ([, title = '']) => title)
  const contents = titles.map((title) => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`).join(' · ')
  const origin =
    '`npm run reference` writes this page from the definitions that validate suites, flags and inputs, and `scripts/reference/rules.md`.'
  return `${section(1, 'Reference', origin, contents, body)}\n`
}

/** In `rules`, the text under `## Title` ends the page's section of that title, and `# Title` starts a new section. */
function withRules(page: string, rules: string): string {
  const sections = page.split(/\n+(?=#{2,3} )/)
  for (const part of rules.split(/\n+(?=#{1,2} (?!rubrics\/))/)) {
    const [, marks, title, text = ''] = /^(#+) (.+)\n+([^]*)/.exec(part.trim())!
    const at = sections.findIndex((one) => one.replace(/^#+ /, '').startsWith(`${title}\n`))
    if (marks === '#') sections.push(section(2, title!, text))
    else if (at < 0) throw new Error(`rules.md has a section "${title}", and the reference has none.`)
    else sections[at] += `\n\n${text}`
  }
  return sections.join('\n\n')
}
