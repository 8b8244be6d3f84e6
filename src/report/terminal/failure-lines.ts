import { type Check, checkOf, type Digest, type ViolationGroup } from '../digest.ts'
import { inert } from '../inert.ts'
import { type Colors, line, indent } from './lines.ts'
import { commandsFor } from '../words/commands.ts'
import { name, names } from '../words/figures.ts'
import { checkCounts } from '../words/rates.ts'
import { evidenceOf, howOften, groupTotals, standing } from '../words/violations.ts'

export function groupLines(digest: Digest, group: ViolationGroup, colors: Colors): string[] {
  const [first, ...others] = group.violations
  const check = checkOf(digest, first.case_id, first.property)
  const mark = group.blocks ? colors.red('✗') : colors.yellow('!')
  const example = `${name(first.case_id)}: ${howOften(digest, first)}; ${standing(digest, first)}`
  const details = check ? evidenceLines(digest, check, colors) : []
  if (others.length === 0) return [`${mark} ${line(`${name(group.property)} in ${example}`)}`, ...details.map(indent)]
  const otherCases = others.map((row) => row.case_id)
  const rest = [line(`For example ${example}`), ...details, line(`Also in ${names(otherCases, 5)}`)]
  return [`${mark} ${line(`${name(group.property)} ${groupTotals(digest, group)}`)}`, ...rest.map(indent)]
}

export function checkLines(digest: Digest, check: Check, colors: Colors): string[] {
  const head = line(`${name(check.property)} in ${name(check.row.id)} ${checkCounts(digest, check)}`)
  return [head, ...evidenceLines(digest, check, colors).map(indent)]
}

function evidenceLines({ result }: Digest, check: Check, colors: Colors): string[] {
  const { finding } = check.counts
  const commands = commandsFor(result, check).map((command) => colors.cyan(`$ ${inert(command)}`))
  return finding ? [line(evidenceOf(finding)), ...commands] : commands
}

/** Someone who runs a few cases, or has no baseline, wants to see failures that the gate has nothing to say about. */
export function unexplained({ result, compared, newlyFailing, otherFailures }: Digest): Check[] {
  const wanted = result.job === 'check' && (!compared || result.selection.some(({ rule }) => rule === 'named'))
  return wanted ? [...newlyFailing, ...otherFailures] : []
}
