import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import ajv7 from 'ajv'
import ajv2020 from 'ajv/dist/2020.js'
import { isObject, type Json } from '../../../src/domain/json.ts'
import { compileSchema } from '../../../src/oracles/values/json-schema-validator.ts'
import { printTable, readJson, share } from './figures.ts'

interface Group {
  schema: Json
  tests: { data: Json; valid: boolean }[]
}

type IsValid = (value: Json) => boolean

const REMOTE = 'http://localhost:1234/'
const DRAFTS = {
  draft7: { address: 'http://json-schema.org/draft-07/schema#', Ajv: ajv7.Ajv },
  'draft2020-12': { address: 'https://json-schema.org/draft/2020-12/schema', Ajv: ajv2020.Ajv2020 },
}

function jsonFilesIn(folder: string): string[] {
  return fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'))
}

/** A schema that does not compile, or a validation that throws, fails its tests. */
async function passed({ tests }: Group, compile: () => IsValid | Promise<IsValid>): Promise<number> {
  const isValid = await Promise.resolve()
    .then(compile)
    .catch(() => undefined)
  return tests.filter(({ data, valid }) => {
    try {
      return isValid?.(data) === valid
    } catch {
      return false
    }
  }).length
}

function ajvAlone(
  schema: Json,
  Ajv: (typeof DRAFTS)[keyof typeof DRAFTS]['Ajv'],
  remotes: Map<string, object>,
): IsValid {
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, logger: false })
  for (const [name, remote] of remotes) {
    try {
      ajv.addSchema(remote, REMOTE + name)
    } catch {
      // It is of another draft, and no test of this one refers to it.
    }
  }
  const validate = ajv.compile(schema as object)
  return (value) => validate(value) === true
}

export async function benchSchemaSuite(folder: string): Promise<void> {
  const remotesDir = path.join(folder, 'remotes')
  const remotes = new Map(
    jsonFilesIn(remotesDir).map((name) => [name.replaceAll('\\', '/'), readJson<object>(path.join(remotesDir, name))]),
  )
  // Passband fetches nothing, so it gets the remote schemas as files.
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-schemas-'))
  const asLocal = (schema: unknown): string => JSON.stringify(schema).replaceAll(REMOTE, `${pathToFileURL(dir).href}/`)
  for (const [name, remote] of remotes) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true })
    fs.writeFileSync(path.join(dir, name), asLocal(remote))
  }

  // The suite, like ajv alone, takes formats for annotations.
  const source = { dir, formats: false }
  const rows: string[][] = []
  for (const [draft, { address, Ajv }] of Object.entries(DRAFTS)) {
    const testsDir = path.join(folder, 'tests', draft)
    const count = { tests: 0, ours: 0, ajv: 0 }
    for (const file of jsonFilesIn(testsDir)) {
      for (const group of readJson<Group[]>(path.join(testsDir, file))) {
        const schema = isObject(group.schema) ? { $schema: address, ...group.schema } : group.schema
        const ours = await passed(group, async () => {
          const validate = await compileSchema(JSON.parse(asLocal(schema)) as Json, source)
          return (value) => validate(value).length === 0
        })
        const alone = await passed(group, () => ajvAlone(group.schema, Ajv, remotes))
        count.tests += group.tests.length
        count.ours += ours
        count.ajv += alone
      }
    }
    rows.push([draft, share(count.ours, count.tests), share(count.ajv, count.tests)])
  }
  fs.rmSync(dir, { recursive: true })
  printTable('JSON Schema Test Suite', ['draft', '`json_schema`', 'ajv alone'], rows)
}
