import path from 'node:path'
import { formatProblem } from '../../../domain/problem.ts'
import { relativePath } from '../../../domain/relative-path.ts'
import { Conversion, fieldsOf } from './conversion.ts'

const SEVERITIES = `# An assertion that code decides is \`blocking\`: one failure blocks, as it did. Make it \`distributional\` if good
# replies sometimes miss it. One that a model decides, or that measures time or cost, is \`distributional\`: it
# blocks when its pass rate falls below the baseline's.`

/** The comment that opens a converted suite. */
export function heading({ config, layout, notes }: Conversion): string {
  const show = (file: string): string => relativePath(layout.dir, file) || path.basename(file)
  const { description } = fieldsOf(config.value)
  const opening = [
    typeof description === 'string' ? description : '',
    `Converted from ${show(config.placeOf([]).file)}.`,
  ]
  const left =
    notes.length > 0 ? ['', 'Not converted, or not exactly:', ...notes.map((one) => formatProblem(one, show))] : []
  return [comment(opening.filter(Boolean)), SEVERITIES, comment(left)].filter(Boolean).join('\n')
}

function comment(texts: string[]): string {
  const lines = texts.flatMap((text) => text.split(/[\p{Cc}\u2028\u2029]+/u))
  return lines.map((line) => `# ${line}`.trimEnd()).join('\n')
}
