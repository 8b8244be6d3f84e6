import path from 'node:path'
import type { Case } from '../domain/case.ts'
import { hostFor, type Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import { addUsage, type Usage } from '../domain/reply.ts'
import type { SelectionRequest } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { unknownName } from '../files/unknown-name.ts'
import { ModelError, openModel } from '../models/model-client.ts'
import { unfitModel } from '../oracles/meaning/asking/unfit-model.ts'
import { createRedactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { ChangeError } from '../relations/change.ts'
import { paraphrasesText, readParaphrases } from '../relations/paraphrase-file.ts'
import { paraphrasePrompt } from '../relations/paraphrase-prompt.ts'
import { paraphraseOptions, spelledOut, wordingOf } from '../relations/paraphrase.ts'
import { unwritable } from '../redaction/unwritable.ts'
import { select } from '../suite/select.ts'
import { requireModelVariables } from '../suite/variables/model-variables.ts'

export interface ParaphraseRequest {
  selection: SelectionRequest
  /** An entry of the suite's `models`. */
  model: string
  /** How many to ask for, for each wording. */
  count: number
}

/** What became of one wording. `reason` says why it has no paraphrase. */
export interface Reworded {
  caseId: string
  file: string
  text: string
  status: 'new' | 'kept' | 'failed'
  paraphrases: string[]
  reason?: string
}

type Wanted = Pick<Reworded, 'caseId' | 'file' | 'text'>

/** Has a model reword the selected cases whose relation names a file. What a file already holds is never touched. */
export async function generateParaphrases(
  suite: Suite,
  { selection, model, count }: ParaphraseRequest,
  host: Host,
): Promise<{ wordings: Reworded[]; usage?: Usage }> {
  const wanted = wantedIn(select(suite, selection).cases, suite)
  const files = new Map([...new Set(wanted.map(({ file }) => file))].map((file) => [file, readParaphrases(file)]))
  const storedFor = ({ file, text }: Wanted): string[] => files.get(file)!.get(text) ?? []
  if (wanted.every((one) => storedFor(one).length > 0)) {
    return { wordings: wanted.map((one) => ({ ...one, status: 'kept', paraphrases: storedFor(one) })) }
  }

  requireChatModel(suite, model, host)
  const client = await openModel(suite.models[model]!, hostFor(suite, host))
  const redactor = await createRedactor(suite)
  let usage: Usage | undefined

  async function reword(one: Wanted): Promise<Reworded> {
    if (storedFor(one).length > 0) return { ...one, status: 'kept', paraphrases: storedFor(one) }
    const failed = (reason: string): Reworded => ({ ...one, status: 'failed', paraphrases: [], reason })
    if (redactor.mask(one.text) !== one.text) return failed('Its wording holds a secret, which is not stored.')
    try {
      const paraphrases = await client.ask(paraphrasePrompt(one.text, count), (more) => (usage = addUsage(usage, more)))
      if (paraphrases.length === 0) return failed('Each rewording changed a number or a date, or changed nothing.')
      return { ...one, status: 'new', paraphrases }
    } catch (error) {
      if (!(error instanceof ModelError)) throw error
      return failed(error.message)
    }
  }

  const wordings = await Promise.all(wanted.map(reword))
  const added = wordings.filter(({ status }) => status === 'new')
  for (const { file, text, paraphrases } of added) files.get(file)!.set(text, paraphrases)
  for (const file of new Set(added.map((one) => one.file))) {
    try {
      createWriter(redactor).file(file, paraphrasesText(files.get(file)!))
    } catch (error) {
      throw new UsageError(unwritable(file, error))
    }
  }
  return { wordings, usage }
}

/** Each wording once for each file. */
function wantedIn(cases: Case[], suite: Suite): Wanted[] {
  const wanted = new Map<string, Wanted>()
  for (const testCase of cases) {
    for (const { change, place } of testCase.properties) {
      const options = change?.paraphrase === undefined ? {} : spelledOut(paraphraseOptions.parse(change.paraphrase))
      if (options.file === undefined) continue
      try {
        const [file, { text }] = [path.resolve(suite.dir, options.file), wordingOf(testCase, options)]
        wanted.set(JSON.stringify([file, text]), { caseId: testCase.id, file, text })
      } catch (error) {
        if (!(error instanceof ChangeError)) throw error
        const remedy = 'Name the text with `field`, or keep the relation from that case with `slices`.'
        throw new UsageError({ place, message: `${code(testCase.id)}: ${error.message}`, remedy })
      }
    }
  }
  if (wanted.size > 0) return [...wanted.values()]
  throw new UsageError({
    message: 'No selected case has a relation that takes its paraphrases from a file.',
    remedy: 'Add one with `change: { paraphrase: { file: paraphrases.json } }`.',
  })
}

function requireChatModel(suite: Suite, model: string, host: Host): void {
  if (!Object.hasOwn(suite.models, model)) {
    const { message, remedy } = unknownName('model', model, Object.keys(suite.models))
    throw new UsageError({ message, remedy: `${remedy} Name an entry of \`models\` with --model.` })
  }
  const unfit = unfitModel(model, 'chat', suite)
  if (unfit.length > 0) throw new UsageError(unfit)
  requireModelVariables(suite, [model], host)
}
