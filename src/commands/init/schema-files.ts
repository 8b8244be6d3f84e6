import { caseFileJsonSchema, suiteJsonSchema } from '../../suite/json-schema.ts'

/** The JSON Schemas that the package ships for editors. */
export const SCHEMA_FILES = {
  suite: { name: 'passband.schema.json', text: (): string => `${JSON.stringify(suiteJsonSchema())}\n` },
  cases: { name: 'cases.schema.json', text: (): string => `${JSON.stringify(caseFileJsonSchema())}\n` },
}
