import type { Excerpt, Finding } from '../../../domain/excerpt.ts'

/** What the page hands to its script, as JSON. */
export interface ViewerData {
  properties: string[]
  cases: CaseView[]
  /** Why a run has no transcript in the page. */
  absentRun: string
}

export type Standing = 'violated' | 'crashed' | 'regressed' | 'error' | 'failing' | 'passing'

export interface CaseView {
  id: string
  intent?: string
  slices: string[]
  place: string
  standing: Standing
  /** A letter for each run, over all enforced properties. */
  outcomes: string
  checks: CheckView[]
  commands: string[]
  given?: Given
  runs?: RunView[]
  /** What it answered on the base. */
  before?: RunView
}

/** A tuple, because a large suite has very many. `property` is an index into the page's properties. */
export type CheckView = [property: number, outcomes: string, baseline?: string, note?: string, standing?: Standing]

export type Given = Pick<Excerpt, 'input' | 'context'>

export interface RunView extends Excerpt {
  findings?: (Omit<Finding, 'excerpt'> & { property: string })[]
  metrics?: Record<string, number | string>
  state?: string
  events?: string
  /** For the search: the words of the parts that were cut short. */
  unshown?: string
}
