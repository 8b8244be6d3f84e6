import type { Notice } from '../domain/notice.ts'
import { listNames } from '../domain/text.ts'

const RECORD_AGAIN = 'Record again with `passband run --record`.'

const WORDING = {
  scripted_model: {
    message: (cases: string) =>
      `A scripted model played in ${cases}. That tests the code around the model, and proves nothing about the model.`,
  },
  script_unused: {
    message: (cases: string) => `The application did not ask for every step of the script in ${cases}.`,
    remedy: 'Remove the steps that are left over, or find out why the application stops early.',
  },
  exact_replay: {
    message: (cases: string) =>
      `The model's replies were replayed in ${cases}. That tests the application's code, and not today's model. Replayed runs are not topped up, and are compared only with those of the same recording.`,
  },
  gateway_unused: {
    message: (cases: string) => `The gateway saw no call of a model in ${cases}, and so has no trace or usage to give.`,
    remedy:
      "Let the application take its base URL from its provider's variable, such as `OPENAI_BASE_URL`. Beside Azure, OpenAI needs `gateway.upstreams.openai`.",
  },
  old_recording: {
    message: (cases: string) => `The recording of ${cases} is old, and may no longer be like the real thing.`,
    remedy: `${RECORD_AGAIN} \`gateway.replay.max_age_days\` sets the limit.`,
  },
  recording_other_model: {
    message: (cases: string) => `The recording of ${cases} was made with another model.`,
    remedy: RECORD_AGAIN,
  },
  recording_other_prompt: {
    message: (cases: string) => `The recording of ${cases} was made with another prompt.`,
    remedy: RECORD_AGAIN,
  },
  context_not_frozen: {
    message: (cases: string) => `In ${cases} the application retrieved other documents than the recording holds.`,
    remedy: "Let it use the request's `context`, where there is one, instead of retrieving.",
  },
  recording_masked: {
    message: (cases: string) =>
      `A secret was masked in the recording of ${cases}, so a replay will not be quite like the run that was recorded.`,
    remedy:
      "Keep secrets out of prompts and results. If it is an ordinary word, such as a test database's password, choose another.",
  },
  not_recorded: {
    message: (cases: string) =>
      `A run of ${cases} failed for want of its model, or before it began, and was not recorded.`,
    remedy: `Check the provider's key and address. ${RECORD_AGAIN}`,
  },
} satisfies Record<string, { message(cases: string): string; remedy?: string }>

export type NoticeKind = keyof typeof WORDING

const MOST_DETAILS = 5

/** Gathers what the report should say: one notice of each kind, however many cases it is about. */
export class Notices {
  readonly #found = new Map<NoticeKind, { cases: Set<string>; details: Set<string> }>()

  add(kind: NoticeKind, caseId: string, detail?: string): void {
    const found = this.#found.get(kind) ?? { cases: new Set(), details: new Set() }
    this.#found.set(kind, found)
    found.cases.add(caseId)
    if (detail !== undefined && found.details.size < MOST_DETAILS) found.details.add(detail)
  }

  list(): Notice[] {
    return [...this.#found].map(([kind, { cases, details }]) => {
      const ids = [...cases].toSorted()
      const { message, ...advice } = WORDING[kind]
      return {
        kind,
        message: message(listNames(ids)),
        ...advice,
        ...(details.size > 0 && { detail: [...details].join('\n') }),
        ...(ids.length === 1 && { case_id: ids[0] }),
      }
    })
  }
}
