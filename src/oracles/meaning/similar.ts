import * as z from 'zod'
import { asText } from '../../domain/json.ts'
import type { Observation } from '../../domain/observation.ts'
import { ownValue } from '../../domain/own-value.ts'
import { code, plural } from '../../domain/text.ts'
import type { LocalEmbedder } from '../../models/local-embedder.ts'
import { mean } from '../../stats/describe.ts'
import { listOf, pathOption } from '../option-schemas.ts'
import { type CheckContext, CheckError, defineOracle, type Match } from '../oracle.ts'
import { shown } from '../quote.ts'
import { recalled, withModel } from './asking/ask.ts'
import { unfitModel } from './asking/unfit-model.ts'

const text = z.string().trim().min(1)

const options = z.strictObject({
  reference: z.union([text, z.array(text).min(1)]).describe('A good reply, or a list of which the nearest counts.'),
  min: z
    .number()
    .min(-1)
    .max(1)
    .describe('The least cosine similarity. No value suits every model: `passband calibrate` finds yours.'),
  over: z
    .enum(['each', 'mean'])
    .default('each')
    .describe("Whether each run must reach it, or the mean of a case's runs."),
  path: pathOption,
  model: z.string().min(1).default('embeddings').describe('The entry of `models` that embeds the texts.'),
})
type Options = z.output<typeof options>

export const similar = defineOracle({
  name: 'similar',
  summary: 'the cosine similarity to a reference is at least `min`',
  options,
  effects: { min: 'lower_bound' },
  seeks: 'answer',
  layer: 'grounding',
  // Not `model`, which is skipped after a violation: embeddings are cheap, and a mean must cover every run.
  cost: 'process',
  models: ({ model }) => [model],
  inspect: ({ model }, suite) => unfitModel(model, 'embeddings', suite),
  async prepare({ model }, context) {
    await localEmbedder(model, context)
  },
  async check(run, given, context): Promise<Match> {
    const value = context.valueAt(given.path, run)
    if (value === undefined) return { matches: false, evidence: `${code(given.path)} is missing.` }
    const score = await similarityOf(run, given, context)
    return {
      ...held('The similarity to the reference', score, given.min),
      expected: listOf(given.reference).map(shown).join(' or '),
      observed: shown(value),
    }
  },
  allRuns: {
    applies: ({ over }) => over === 'mean',
    observe: similarityOf,
    check(values, { min }) {
      const scores = values as number[]
      const lowest = scores.reduce((a, b) => Math.min(a, b))
      return {
        ...held(`The mean similarity of ${plural(scores.length, 'run')} to the reference`, mean(scores), min),
        detail: `The lowest is ${lowest}.`,
      }
    },
  },
})

/** An empty or missing text is like nothing, and endpoints refuse to embed it. */
async function similarityOf(run: Observation, given: Options, context: CheckContext): Promise<number> {
  const reply = asText(context.valueAt(given.path, run)).trim()
  let score = 0
  if (reply !== '') {
    const texts = [reply, ...listOf(given.reference)]
    const [own, ...references] = await Promise.all(texts.map((one) => embeddingOf(one, given.model, context)))
    score = Math.max(...references.map((reference) => cosine(own!, reference)))
  }
  context.onReading?.(context.case, { score })
  return score
}

/** Rounded, so that a text is exactly as similar to itself as `min: 1` asks. */
function cosine(a: number[], b: number[]): number {
  const dot = (x: number[], y: number[]): number => x.reduce((sum, value, at) => sum + value * y[at]!, 0)
  const value = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))
  if (a.length === b.length && Number.isFinite(value)) return rounded(value)
  throw new CheckError('The embeddings cannot be compared: their lengths differ, or one is all zeros.')
}

function rounded(score: number): number {
  return Number(score.toFixed(4))
}

function held(subject: string, exact: number, min: number): Match {
  const score = rounded(exact)
  const matches = score >= min
  return { matches, evidence: `${subject} is ${score}, which ${matches ? 'reaches' : 'is below'} ${min}.` }
}

const MOST_REMEMBERED = 1000

/** The job's one instance of an entry of `models`, if that is a local one. */
function localEmbedder(name: string, { suite, host, shared }: CheckContext): Promise<LocalEmbedder> | undefined {
  const spec = ownValue(suite.models, name)
  if (spec?.provider !== 'local') return undefined
  return shared(`local model ${name}`, async () => {
    const { openLocalEmbedder } = await import('../../models/local-embedder.ts')
    return openLocalEmbedder(spec, suite.dir, host)
  })
}

/** A text's vector. A hosted model's is kept with the run, in single precision. */
async function embeddingOf(text: string, model: string, context: CheckContext): Promise<number[]> {
  if (!context.answers || localEmbedder(model, context)) return embedded(text, model, context)
  const packed = await recalled(model, [text], context, async () =>
    Buffer.from(Float32Array.from(await embedded(text, model, context)).buffer).toString('base64'),
  )
  return Array.from(new Float32Array(Uint8Array.from(Buffer.from(packed, 'base64')).buffer))
}

/** Every run of a case has the same reference, so the texts used last are remembered. */
function embedded(text: string, model: string, context: CheckContext): Promise<number[]> {
  const known = context.shared(`embeddings ${model}`, () => new Map<string, Promise<number[]>>())
  const vector =
    known.get(text) ??
    localEmbedder(model, context)?.then((embedder) => embedder.embed(text)) ??
    withModel(model, context, (client) => client.embed(text, context.spend))
  known.delete(text)
  known.set(text, vector)
  if (known.size > MOST_REMEMBERED) known.delete(known.keys().next().value!)
  return vector.catch((error: unknown) => {
    known.delete(text)
    throw error
  })
}
