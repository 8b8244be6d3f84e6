import type { Json, JsonObject } from '../../../domain/json.ts'
import { LIMITS } from '../../../domain/limits.ts'
import { code, formatCount } from '../../../domain/text.ts'
import { readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { type Conversion, Unconvertible } from './conversion.ts'
import { findFiles, isCode, isFileReference } from './find-files.ts'
import { render } from './nunjucks.ts'
import type { Test } from './read-tests.ts'

const NOT_TEXT = /\.(pdf|png|jpe?g|gif|webp|mp[34]|wav|webm)$/i

/** The inputs that a test stands for. A list of texts, or a glob, gives one for each of its values. */
export async function inputsOf(test: Test, conversion: Conversion): Promise<JsonObject[]> {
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
