export interface PullRequest {
  name: string
  harmful: boolean
  seed: number
  edit: { file: string; from: string; to: string }
}

export const BASELINE_SEED = 100

/** An edit to the code that alters nothing, so that it selects every case. */
const unchanged = (seed: number): PullRequest => ({
  name: `unchanged-${seed}`,
  harmful: false,
  seed,
  edit: { file: 'assistant.py', from: 'def answer(', to: `# Note ${seed}.\ndef answer(` },
})

export const DROPPED_NOTES: PullRequest = {
  name: 'dropped-notes',
  harmful: true,
  seed: 12,
  edit: { file: 'assistant.py', from: '"returns", "shipping"]', to: '"shipping"]' },
}

export const PULL_REQUESTS: PullRequest[] = [
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(unchanged),
  {
    name: 'reworded-prompt',
    harmful: false,
    seed: 11,
    edit: {
      file: 'prompt.json',
      from: 'Answer from the notes in a few words.',
      to: 'Answer in a few words, from the notes.',
    },
  },
  DROPPED_NOTES,
  {
    name: 'higher-temperature',
    harmful: true,
    seed: 13,
    edit: { file: 'passband.yml', from: 'temperature: 0.7', to: 'temperature: 1.0' },
  },
]
