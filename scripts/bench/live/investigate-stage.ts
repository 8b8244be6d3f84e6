import fs from 'node:fs'
import path from 'node:path'
import { gateStep } from './gate-stage.ts'
import { DROPPED_NOTES } from './pull-requests.ts'
import { readJob } from './read-job.ts'
import type { Step, Workspace } from './workspace.ts'

/** On `main` the model sometimes invents a figure for this case, and it has documents of its own to remove. */
const UNSTABLE = ['card_refund', '--property', 'facts_grounded']

/** The line that drops notes, among four harmless edits. */
const EDITS = [
  { file: 'assistant.py', from: 'Note = dict', to: '# An id, a text and an audience.\nNote = dict' },
  { file: 'assistant.py', from: 'def answer(', to: '# The target.\ndef answer(' },
  { file: 'assistant.py', from: "A shop's assistant:", to: 'The assistant of a shop:' },
  { file: 'prompt.json', from: 'Answer from the notes in a few words.', to: 'Answer in a few words, from the notes.' },
  DROPPED_NOTES.edit,
]

export async function blameStage(workspace: Workspace): Promise<void> {
  const args = ['blame', '--since', 'main', '--slice', 'returns', '--seed', '24']
  const out = await workspace.step({ name: 'blame-five-edits', args, edit: EDITS })
  console.log(fs.readFileSync(path.join(out, 'terminal.txt'), 'utf8'))
}

/** Triages the worst case of the pull request that drops notes, and then triages and shrinks a failure on `main`. */
export async function investigateStage(workspace: Workspace): Promise<void> {
  const blocked = await gateStep(workspace, DROPPED_NOTES)
  const fallen = readJob(blocked).result.slices.find(({ slice, property }) => slice === 'returns' && property === '*')
  const worst = fallen?.worst_cases?.[0]
  if (worst === undefined) throw new Error(`No case fell in ${blocked}, so there is nothing to triage.`)

  const steps: Step[] = [
    {
      name: 'triage-dropped-notes',
      args: ['triage', worst, '--result', blocked, '--seed', '21'],
      edit: DROPPED_NOTES.edit,
    },
    { name: 'triage-main', args: ['triage', ...UNSTABLE, '--seed', '22'] },
    { name: 'shrink-main', args: ['shrink', ...UNSTABLE, '--seed', '23'] },
  ]
  for (const step of steps) {
    const out = await workspace.step(step)
    console.log(`${step.name}\n\n${fs.readFileSync(path.join(out, 'terminal.txt'), 'utf8')}`)
  }
}
