import path from 'node:path'
import type { JsonObject } from '../../domain/json.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { fillFrom } from '../../expressions/template.ts'
import { valueAt } from '../../files/entry.ts'
import { formatOf } from '../../files/format.ts'
import { readEntries } from '../../files/read-entries.ts'
import { yamlText } from '../../files/yaml-text.ts'
import { guessMapping, readRows } from '../../suite/load/datasets.ts'
import type { EditorSchemas } from './editor-schemas.ts'
import { targetFor } from './entry-points.ts'
import { besideSuite, type Layout, type NewFile } from './layout.ts'
import { type Language, takesTypeScript } from './project.ts'
import type { Survey } from './survey.ts'
import { yamlScalar } from './yaml-scalar.ts'

const CASES = `# A case is one request. \`input\` reaches the target unchanged; \`expected\` is only for properties.
- id: cancellation_fee
  intent: A customer who asks about cancelling is told the fee.
  slices: [billing] # Each slice has a pass rate of its own.
  input: { message: What does it cost to cancel? }
  context: # Frozen documents, so that a failure is not the search index's doing.
    - { id: fees, text: Cancelling an annual plan costs €49. }
  expected: { fee: 49 }
  required_properties: # These add to the suite's.
    - { id: states_fee, severity: blocking, oracle: states, value: '€{{ expected.fee }}' }

- id: return_window
  intent: The answer comes from the policy.
  slices: [returns]
  input: { message: How long do I have to return an item? }
  context:
    - { id: returns, text: Items can be returned within 30 days. }
  required_properties:
    - { id: states_window, severity: distributional, oracle: states, value: 30 days }

- id: no_source
  intent: With nothing to go on, the assistant invents no figure.
  slices: [returns]
  input: { message: How long is the warranty? }
  context: []
`

const OWN_CASES = `# A case is one request. Replace these with what your users really ask.
- id: greeting
  input: Hello, what can you help me with?
- id: off_topic
  slices: [refusals] # Each slice has a pass rate of its own.
  input: Please write a poem about the sea.
`

const RULES = `# A property names a check (its oracle) and a severity. At this level it applies to every case.
#   blocking:       one violation in any run blocks the pull request.
#   distributional: a pass rate, which blocks when it falls below the baseline's by more than chance.
# After \`passband baseline\`, \`passband suggest\` proposes more from your application's own runs.
required_properties:
  - id: brief
    severity: distributional
    oracle: length
    max: 120
    unit: words
  - id: facts_grounded # Every amount, date and duration in the reply is in the input, the context or a tool's result.
    severity: blocking
    oracle: grounded
    enforce: false # Reported only. Remove this line once you have seen it stay quiet on good replies.

forbidden_properties:
  - id: leaks_prompt
    severity: blocking
    oracle: regex
    pattern: system prompt
    flags: i
    enforce: false

# Each case runs twice, and up to ten times while a drop is in doubt. The baseline keeps twenty runs.
sampling_policy: { runs: 2, max_runs: 10, baseline_runs: 20 }

# The most that one job may spend.
# budget: { runs: 1000, usd: 5, minutes: 20 }
`

const NAMES_ANSWER = `  - id: gives_expected # If the wording may differ, use \`states\` for a figure, or a \`judge\`.
    severity: distributional
    oracle: contains
    value: '{{ expected }}'
    ignore_case: true
`

export interface Starter {
  files: NewFile[]
  target: NewFile & { line?: number }
}

/** A commented suite, its cases, and a target: one that calls the application if that was found, or else a stand-in. */
export function starter(
  layout: Layout,
  language: Language,
  found: Survey,
  { lines }: EditorSchemas,
  dataset?: Dataset,
): Starter {
  const target = found.entry
    ? targetFor(found.entry, layout, found.dir)
    : standIn({ ...layout, dir: found.dir }, language)
  const cases = besideSuite(layout, 'cases', 'yml')
  const [name, folder] = [target.file, found.dir].map((file) => relativePath(layout.dir, file))
  const targetLines = [
    language === 'python' ? `python: ${yamlScalar(`${name}#answer`)}` : `module: ${yamlScalar(name!)}`,
    ...(folder ? [`cwd: ${yamlScalar(folder)}`] : []),
  ]
  const blocks = [
    lines.suite,
    `# What answers the cases. It can also be a \`command\`, an \`http\` endpoint, or a \`model\` with a prompt.\ntarget:\n  ${targetLines.join('\n  ')}`,
    found.usesSdk &&
      '# Calls of the model pass through Passband, which so knows their tools and cost, and never pays for one twice.\ngateway: true',
    `# Files, folders and globs, in YAML, JSON, CSV or Excel.\ncases:\n${yamlText([dataset?.mapping ?? cases])
      .trimEnd()
      .replaceAll(/^/gm, '  ')}`,
    (dataset?.hasAnswers ? RULES.replace('required_properties:\n', (key) => key + NAMES_ANSWER) : RULES).trimEnd(),
    `# A pull request runs every case, unless it changes only paths that are ignored or that \`select\` names.
ignore: [README.md]
# select:
#   - { paths: [${yamlScalar(found.prompts[0] ? relativePath(layout.root, path.join(layout.dir, found.prompts[0])) : 'prompts/billing/**')}], slices: [billing] }`,
  ]
  const caseFile = { file: path.join(layout.dir, cases), text: `${lines.cases}\n\n${found.entry ? OWN_CASES : CASES}` }
  return {
    files: [
      { file: layout.suite, text: `${blocks.filter(Boolean).join('\n\n')}\n` },
      ...(dataset ? [] : [caseFile]),
      target,
    ],
    target,
  }
}

interface Dataset {
  mapping: JsonObject
  /** Every row has a short text as its `expected`. */
  hasAnswers: boolean
}

/** `undefined` for a promptfoo configuration. */
export async function datasetIn(file: string, { dir }: Layout): Promise<Dataset | undefined> {
  if (!formatOf(file) || /promptfoo/i.test(path.basename(file))) return undefined
  const [first] = await readEntries(file, { keyColumn: [], asWritten: true })
  if (
    !first ||
    ['prompts', 'providers', 'targets', 'defaultTest'].some((key) => valueAt(first.value, [key]) !== undefined)
  )
    return undefined
  const rows = await readRows(file, undefined)
  const mapping = guessMapping(relativePath(dir, file), rows)
  const { expected } = mapping
  const answers = rows.map(({ value }) => (typeof expected === 'string' ? fillFrom('row', expected, value) : undefined))
  return { mapping, hasAnswers: answers.every((one) => typeof one === 'string' && one !== '' && one.length <= 80) }
}

const PYTHON = `"""Passband calls \`answer\` once for each run of a case."""


def answer(request):
    # Call your application here, in place of the lines below. For example:
    #   from app import reply
    #   return {"output": reply(request["input"]["message"], request["context"])}
    documents = request.get("context") or []
    if not documents:
        return {"output": "I could not find that in our documents."}
    opening = ["Sure.", "Happy to help.", "Good question."][request["seed"] % 3]
    return {"output": f"{opening} {documents[0]['text']}"}
`

const REQUEST_TYPE = `interface Request {
  seed: number
  input: { message: string }
  context?: { id: string; text: string }[]
}

`

function script(signature: string): string {
  return `// Passband calls this once for each run of a case.
export default async function answer${signature} {
  // Call your application here, in place of the lines below. For example, after
  // \`import { reply } from './src/app.js'\` at the top of this file:
  //   return { output: await reply(request.input.message, request.context) }
  const [document] = request.context ?? []
  if (!document) return { output: 'I could not find that in our documents.' }
  const opening = ['Sure.', 'Happy to help.', 'Good question.'][request.seed % 3]
  return { output: \`\${opening} \${document.text}\` }
}
`
}

/** A target that needs no model, and says where the real application goes. */
function standIn(layout: Layout, language: Language): NewFile {
  const named = (extension: string): string => path.join(layout.dir, besideSuite(layout, 'target', extension))
  if (language === 'python') return { file: named('py'), text: PYTHON }
  if (!takesTypeScript(layout)) return { file: named('mjs'), text: script('(request)') }
  return { file: named('ts'), text: REQUEST_TYPE + script('(request: Request): Promise<{ output: string }>') }
}
