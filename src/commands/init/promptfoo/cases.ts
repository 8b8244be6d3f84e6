import { asText, type Json, type JsonObject } from '../../../domain/json.ts'
import { LIMITS } from '../../../domain/limits.ts'
import { code, formatCount, freeName } from '../../../domain/text.ts'
import type { Entry } from '../../../files/entry.ts'
import { readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { messagesOf } from '../../../targets/prompt-file.ts'
import { slugOf } from '../slug.ts'
import { convertAssertions, type Converted } from './assertions.ts'
import { type Conversion, Unconvertible } from './conversion.ts'
import { findFiles, isCode, isFileReference } from './find-files.ts'
import { render } from './nunjucks.ts'
import { type Prompt, variablesOf } from './prompts.ts'
import { type Provider, readProvider } from './providers.ts'
import type { Test } from './read-tests.ts'
import { targetOf } from './targets.ts'
import { transformsOf } from './transforms.ts'

export interface DraftCase {
  /** All but its target and its properties. */
  keys: JsonObject
  target: JsonObject | { output: Json }
  properties: Converted[]
}

export interface Matrix {
  providers: Provider[]
  prompts: Prompt[]
}

interface Pair {
  provider: Provider
  prompt: Prompt
  /** What tells it from the other pairs. */
  slices: string[]
}

const ANSWERS: Converted = {
  name: 'answers',
  forbidden: false,
  keys: { severity: 'distributional', oracle: 'length', min: 1 },
}

/** A case for each input of each test, with each prompt and provider that the test is for. */
export async function draftCases(tests: Test[], matrix: Matrix, conversion: Conversion): Promise<DraftCase[]> {
  const cases: DraftCase[] = []
  const ids = new Set<string>()
  for (const [index, test] of tests.entries()) {
    await conversion.attempt({ value: null, placeOf: () => test.place }, 'A test', async () => {
      const pairs = pairsOf(test, matrix, conversion)
      const inputs = await inputsOf(test, conversion)
      const name = slugOf(test.description ?? '') || `test_${index + 1}`
      for (const pair of pairs) {
        for (const [number, input] of inputs.entries()) {
          const id = freeName([name, ...(inputs.length > 1 ? [number + 1] : []), ...pair.slices].join('_'), ids)
          cases.push(await draftCase(id, test, input, pair, conversion))
        }
      }
    })
  }
  return cases
}

function pairsOf({ settings }: Test, { providers, prompts }: Matrix, conversion: Conversion): Pair[] {
  const names = new Set(['all'])
  const sliceOf = (name: string, count: number): string[] =>
    count > 1 ? [freeName(slugOf(name) || 'other', names)] : []
  const promptSlices = prompts.map(({ label }, index) => sliceOf(label ?? `prompt ${index + 1}`, prompts.length))
  const chosen = settings.provider ? [readProvider(settings.provider, conversion)] : providers
  const pairs = chosen.flatMap((provider) => {
    const ownSlices = sliceOf(
      provider.label ?? provider.id.replace(/^file:\/\/|^\w+:(chat:|messages:)?/, ''),
      chosen.length,
    )
    if (!isListed(settings.providers, provider.label, provider.id)) return []
    return prompts
      .map((prompt, index) => ({ provider, prompt, slices: [...ownSlices, ...promptSlices[index]!] }))
      .filter(({ prompt }) => isListed(provider.prompts, prompt.label) && isListed(settings.prompts, prompt.label))
  })
  if (pairs.length === 0)
    throw new Unconvertible('No provider and prompt are for it.', 'Check the labels that it names.')
  return pairs
}

/** A name in the list stands for itself, for what follows it after a colon, and with `*` for any ending. */
function isListed(list: Entry | undefined, ...names: (string | undefined)[]): boolean {
  if (!list) return true
  const fits = (wanted: string, name = ''): boolean =>
    name === wanted || name.startsWith(wanted.endsWith('*') ? wanted.slice(0, -1) : `${wanted}:`)
  return [list.value].flat().some((wanted) => names.some((name) => fits(asText(wanted), name)))
}

async function draftCase(
  id: string,
  test: Test,
  vars: JsonObject,
  pair: Pair,
  conversion: Conversion,
): Promise<DraftCase> {
  const { description, options, settings } = test
  const prompt = framed(pair.prompt, test, conversion)
  const input = { ...vars }
  for (const name of variablesOf(prompt)) if (!Object.hasOwn(input, name)) input[name] = ''
  const target = settings.providerOutput
    ? { output: settings.providerOutput.value }
    : await targetOf(pair.provider, prompt, conversion)
  const transforms = transformsOf(pair.provider, test)
  const { converted, unconverted } = await convertAssertions({ test, input, transforms }, conversion)
  if (converted.length === 0)
    conversion.note(test.place, 'This test only checks that there is a reply.', 'Give its case a property.')
  const metadata = { ...test.metadata, ...(unconverted.length > 0 && { unconverted }) }
  const keys = {
    id,
    ...(description && { intent: description }),
    ...(pair.slices.length > 0 && { slices: pair.slices }),
    input,
    ...(typeof options.repeat === 'number' && { sampling_policy: { runs: options.repeat } }),
    ...(Object.keys(metadata).length > 0 && { metadata }),
  }
  return { keys, target, properties: converted.length > 0 ? converted : [ANSWERS] }
}

function framed(
  prompt: Prompt,
  { options: { prefix = '', suffix = '' }, place }: Test,
  conversion: Conversion,
): Prompt {
  if (prompt.template === undefined || (!prefix && !suffix)) return prompt
  if (messagesOf(prompt.template))
    throw new Unconvertible('It puts text around a prompt that is a conversation.', 'Make that text a variable.')
  if (prompt.file)
    conversion.note(
      place,
      `${code(prompt.file)} was copied, to put \`prefix\` and \`suffix\` around it, so its edits are not gated for this test.`,
      'Make them variables of the prompt, and convert again.',
    )
  return { ...prompt, file: undefined, template: `${asText(prefix)}${prompt.template}${asText(suffix)}` }
}

const NOT_TEXT = /\.(pdf|png|jpe?g|gif|webp|mp[34]|wav|webm)$/i

/** The inputs that a test stands for. A list of texts, or a glob, gives one for each of its values. */
async function inputsOf(test: Test, conversion: Conversion): Promise<JsonObject[]> {
  let inputs: JsonObject[] = [{}]
  for (const [name, written] of Object.entries(test.vars)) {
    const expands = Array.isArray(written) && typeof written[0] === 'string' && !test.options.disableVarExpansion
    const values: Json[] = []
    for (const value of expands ? written : [written]) values.push(...(await valuesOf(value, test, conversion)))
    if (inputs.length * values.length > LIMITS.cases)
      throw new Unconvertible(`Its lists make more than ${formatCount(LIMITS.cases)} cases.`, 'Shorten them.')
    inputs = inputs.flatMap((input) => values.map((value) => ({ ...input, [name]: value })))
  }
  return inputs.map(withOwnVariables)
}

async function valuesOf(value: Json, { place }: Test, conversion: Conversion): Promise<Json[]> {
  // promptfoo drops the line break that ends a block of YAML.
  if (!isFileReference(value)) return [typeof value === 'string' ? value.replace(/\n$/, '') : value]
  if (isCode(value)) throw new Unconvertible(`${code(value)} computes a variable.`, 'Compute it in the target.')
  if (NOT_TEXT.test(value))
    throw new Unconvertible(`${code(value)} is not text.`, 'Give it to a case as `{ $file: … }`.')
  const files = findFiles(value, conversion.dir)
  conversion.note(place, "The content of a variable's file was copied into the case.", 'Edit it there from now on.')
  return Promise.all(files.map(async (file) => (/\.ya?ml$/i.test(file) ? readData(file) : readText(file).trim())))
}

/** One variable may quote another, to any depth. Braces that name none are the user's text. */
function withOwnVariables(written: JsonObject): JsonObject {
  const input = { ...written }
  const begun = new Set<string>()
  function fill(name: string): void {
    const value = input[name]
    if (begun.has(name) || typeof value !== 'string') return
    begun.add(name)
    const filled = value.replaceAll(/\{\{\s*([a-z_]\w*)[^{}]*\}\}/gi, (tag, quoted: string) => {
      if (quoted !== 'env' && !Object.hasOwn(input, quoted)) return tag
      fill(quoted)
      return render(tag, input)
    })
    if (filled.length > LIMITS.fileBytes) throw new Unconvertible(`${code(name)} grows too long.`, 'Shorten it.')
    input[name] = filled
  }
  for (const name of Object.keys(input)) fill(name)
  return input
}
