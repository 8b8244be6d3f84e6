import { fileURLToPath } from 'node:url'
import * as z from 'zod'
import { readData } from '../../src/files/read-data.ts'
import { section, table } from './markdown.ts'

const entries = z.record(z.string(), z.object({ description: z.string(), default: z.string().optional() }))

export async function actionSection(): Promise<string> {
  const action = await readData(fileURLToPath(new URL('../../action.yml', import.meta.url)))
  const { inputs, outputs } = z.object({ inputs: entries, outputs: entries }).parse(action)
  const inputRows = Object.entries(inputs).map(([name, input]) => [
    `\`${name}\``,
    input.default === undefined ? '' : `\`${input.default}\``,
    input.description,
  ])
  const outputRows = Object.entries(outputs).map(([name, { description }]) => [`\`${name}\``, description])
  return section(
    2,
    'Action',
    section(3, 'Inputs', table(['input', 'default', 'meaning'], inputRows)),
    section(3, 'Outputs', table(['output', 'meaning'], outputRows)),
  )
}
