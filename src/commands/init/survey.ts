import fs from 'node:fs'
import path from 'node:path'
import { globSync } from 'tinyglobby'
import { listPaths } from '../../processes/git.ts'
import { type EntryPoint, entryPointsIn } from './entry-points.ts'
import type { Layout } from './layout.ts'

const MOST_FILES = 3000
const MOST_BYTES = 200_000
const NOT_OWN = ['node_modules', 'venv', '.venv', 'site-packages', 'dist', 'build', '__pycache__', '.passband', '.next']
const MANIFEST = /(?:^|\/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|setup\.py|Pipfile)$/
const TEST = /(?:^|\/)(?:tests?|evals?|__tests__)\/|(?:^|\/)test_[^/]*\.py$|[._](?:test|spec|eval)\.\w+$/
const DATASET =
  /(?:eval|golden|dataset|bench|question|test_?(?:set|cases|data)|examples)[^.]*\.(?:jsonl|csv|tsv|xlsx|json)$/i

/** The libraries whose calls can pass the gateway, with the key that each usually reads. */
const SDKS: [name: RegExp, key?: string][] = [
  [
    /(?<![\w.-])(?:openai|openai-agents|langchain[-_]openai|@(?:ai-sdk|langchain)\/openai|@openai\/agents)(?![\w-])|^from agents import/m,
    'OPENAI_API_KEY',
  ],
  [/(?<![\w.-])(?:anthropic|langchain[-_]anthropic|@anthropic-ai\/sdk)(?![\w-])/, 'ANTHROPIC_API_KEY'],
  [/google[-./]genai|from google import genai|@ai-sdk\/google/, 'GEMINI_API_KEY'],
  [/(?<![\w.-])(?:pydantic[-_]ai|langgraph|langchain|litellm|llama[-_]index|ollama)\b|from ['"]ai['"]/],
]

/** What a project's files show. Paths are from the suite's folder. */
export interface Survey {
  /** The application's own folder, as an absolute path. */
  dir: string
  usesSdk: boolean
  entry?: EntryPoint
  prompts: string[]
  datasets: string[]
  /** The runner of tests that call a model. */
  tests?: 'pytest' | 'vitest'
  keys: string[]
}

export async function survey({ dir }: Layout, language?: EntryPoint['language']): Promise<Survey> {
  const listed = !fs.existsSync(dir)
    ? []
    : await listPaths(['ls-files', '--cached', '--others', '--exclude-standard', '-z'], dir).catch(() =>
        globSync(['**', '**/.env.*'], { cwd: dir, deep: 6, ignore: NOT_OWN.map((name) => `**/${name}`) }),
      )
  const depthOf = (file: string): number => file.split('/').length
  const files = listed
    .filter((file) => !file.split('/').some((part) => NOT_OWN.includes(part)))
    .toSorted((a, b) => depthOf(a) - depthOf(b) || a.localeCompare(b))
    .slice(0, MOST_FILES)
  const read = (file: string): string => {
    const stats = fs.statSync(path.join(dir, file), { throwIfNoEntry: false })
    return stats?.isFile() && stats.size <= MOST_BYTES ? fs.readFileSync(path.join(dir, file), 'utf8') : ''
  }
  const importsOf = (text: string): string => text.match(/^.*\b(?:import|from|require)\b.*$/gm)?.join('\n') ?? ''
  const hasSdk = (text: string): boolean => SDKS.some(([name]) => name.test(text))
  const sources = files.filter((file) => /\.(?:py|[cm]?[jt]s)$/.test(file)).map((file) => ({ file, text: read(file) }))
  const calling = sources.filter(({ text }) => hasSdk(importsOf(text)))
  const own = calling.filter(({ file }) => !TEST.test(file))
  const stems = own.map(({ file }) => path.parse(file).name).filter((stem) => !/^(?:__init__|index|main)$/.test(stem))
  const leadsToModel = ({ text }: { text: string }): boolean =>
    importsOf(text)
      .split(/[^\w-]+/)
      .some((word) => stems.includes(word))

  const [entry] = [...own, ...sources.filter((one) => !own.includes(one) && !TEST.test(one.file) && leadsToModel(one))]
    .flatMap(({ file, text }) => entryPointsIn(file, text))
    .filter((one) => (language ?? one.language) === one.language)
    .toSorted((a, b) => b.score - a.score)
  const manifests = files.filter((file) => MANIFEST.test(file))
  const isOwnManifest = (file: string): boolean =>
    !entry ||
    (`./${entry.file}`.startsWith(`./${file.replace(/[^/]*$/, '')}`) &&
      file.endsWith('.json') === (entry.language === 'node'))
  const manifest = entry
    ? manifests.findLast(isOwnManifest)
    : (manifests.find((file) => hasSdk(read(file))) ?? manifests[0])
  const evidence = [...own.map(({ text }) => importsOf(text)), manifest && read(manifest)].join('\n')
  const examples = files.filter((file) => /(?:^|\/)\.env\.(?:example|sample|template)$/.test(file)).map(read)
  const listedKeys = examples.join('\n').match(/(?<=^(?:export )?)[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET)(?==)/gm)
  const test = sources.find((one) => TEST.test(one.file) && (calling.includes(one) || leadsToModel(one)))
  return {
    dir: path.join(dir, path.dirname(manifest ?? '.')),
    usesSdk: hasSdk(evidence),
    entry,
    prompts: files
      .filter((file) => /prompt/i.test(file) && !TEST.test(file) && !file.includes('promptfoo'))
      .slice(0, 5),
    datasets: files.filter((file) => DATASET.test(file)).slice(0, 3),
    tests: test && (test.file.endsWith('.py') ? 'pytest' : test.text.includes('vitest') ? 'vitest' : undefined),
    keys: [...new Set(listedKeys ?? SDKS.flatMap(([name, key]) => (key && name.test(evidence) ? key : [])))],
  }
}
