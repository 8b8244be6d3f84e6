import path from 'node:path'
import starter from '../../../fixtures/calibration/starter.json' with { type: 'json' }
import { jsonText } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import { createRedactor } from '../../redaction/redactor.ts'
import { createWriter } from '../../redaction/writer.ts'
import { unwritable } from '../../redaction/unwritable.ts'

/** Writes the starter set into a folder, so that its lines can be looked up and copied. Returns the file. */
export async function writeStarter(out: string): Promise<string> {
  const file = path.join(out, 'starter.jsonl')
  const writer = createWriter(await createRedactor({ secrets: [] }))
  try {
    writer.file(
      file,
      starter.map((line) => `${jsonText(line)}\n`),
    )
  } catch (error) {
    throw new UsageError(unwritable(file, error))
  }
  return file
}
