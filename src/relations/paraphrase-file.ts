import fs from 'node:fs'
import * as z from 'zod'
import { readStored } from '../files/read-stored.ts'

const PARAPHRASES_FORMAT = 1

const schema = z.object({
  format: z.literal(PARAPHRASES_FORMAT),
  /** Keyed by the original wording, so that an edited case cannot keep the paraphrases of what it once asked. */
  paraphrases: z.record(z.string(), z.array(z.string().min(1))),
})

/** The paraphrases of each wording. A file that is not there yet has none. */
export function readParaphrases(file: string): Map<string, string[]> {
  if (!fs.existsSync(file)) return new Map()
  const remedy = 'Mend it, or delete it and run `passband paraphrase` again.'
  return new Map(
    Object.entries(
      readStored(file, { name: 'file of paraphrases', format: PARAPHRASES_FORMAT, schema, remedy }).paraphrases,
    ),
  )
}

/** Indented, since people review and edit it. */
export function paraphrasesText(paraphrases: Map<string, string[]>): string {
  return `${JSON.stringify({ format: PARAPHRASES_FORMAT, paraphrases: Object.fromEntries(paraphrases) }, undefined, 2)}\n`
}
