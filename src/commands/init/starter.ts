import path from 'node:path'
import type { EditorSchemas } from './editor-schemas.ts'
import { besideSuite, type Layout, type NewFile } from './layout.ts'
import type { Language } from './project.ts'
import { standIn } from './stand-in.ts'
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

const RULES = `# A property names a check (its oracle) and a severity. At this level it applies to every case.
#   blocking:       one violation in any run blocks the pull request.
#   distributional: a pass rate, which blocks when it falls below the baseline's by more than chance.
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

# Each case runs twice, and up to ten times while a drop is in doubt. The baseline keeps twenty runs.
sampling_policy: { runs: 2, max_runs: 10, baseline_runs: 20 }

# A pull request runs every case, unless it changes only paths that are ignored or that \`select\` names.
ignore: [README.md, docs/**]
# select:
#   - { paths: [prompts/billing/**], slices: [billing] }

# The most that one job may spend.
# budget: { runs: 1000, usd: 5, minutes: 20 }
`

/** A commented suite that passes as it is: its file, its cases, and the target to replace. */
export function starter(layout: Layout, language: Language, { lines }: EditorSchemas): [NewFile, NewFile, NewFile] {
  const target = standIn(layout, language)
  const cases = besideSuite(layout, 'cases', 'yml')
  const name = yamlScalar(path.basename(target.file))
  const targetLines =
    language === 'python'
      ? `python: ${yamlScalar(`${path.basename(target.file)}#answer`)}\n  # interpreter: [uv, run, python] # Default: the python3 on your PATH.`
      : `module: ${name}`
  const text = `${lines.suite}

# What answers the cases. It can also be a \`command\`, an \`http\` endpoint, or a \`model\` with a prompt.
target:
  ${targetLines}

# Files, folders and globs, in YAML, JSON or CSV.
cases:
  - ${yamlScalar(cases)}

${RULES}`
  return [
    { file: layout.suite, text },
    { file: path.join(layout.dir, cases), text: `${lines.cases}\n\n${CASES}` },
    target,
  ]
}
