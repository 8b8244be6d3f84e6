import { code, listNames, plural } from '../../domain/text.ts'
import { defineCommand } from '../command.ts'

export const validate = defineCommand({
  name: 'validate',
  summary: 'load the suite and report its problems, without running anything',
  async run({ terminal, loadSuite }) {
    const { name, cases, warnings } = await loadSuite()
    for (const { message, remedy } of warnings) terminal.host.warn(remedy ? `${message}\n  ${remedy}` : message)
    const missing = new Set(cases.flatMap((testCase) => testCase.missing_variables.map((variable) => variable.name)))
    if (missing.size > 0)
      terminal.host.warn(
        `A run needs ${listNames([...missing])}, which ${missing.size === 1 ? 'is' : 'are'} not set here.`,
      )
    const slices = new Set(cases.flatMap((testCase) => testCase.slices))
    const properties = new Set(cases.flatMap((testCase) => testCase.properties.map(({ id }) => id)))
    const counts = [
      plural(cases.length, 'case'),
      plural(slices.size, 'slice'),
      plural(properties.size, 'property', 'properties'),
    ]
    terminal.print(`The suite ${code(name)} is valid: ${counts.join(', ')}.`)
    return 0
  },
})
