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
  const titles = sections.map((text) => text.slice('## '.length, text.indexOf('\n')))
  const contents = titles.map((title) => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`).join(' · ')
  const origin = '`npm run reference` writes this page from the definitions that validate suites, flags and inputs.'
  return `${section(1, 'Reference', origin, contents, ...sections)}\n`
}
