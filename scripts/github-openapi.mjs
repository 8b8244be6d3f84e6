// Extracts the operations that Passband calls from GitHub's OpenAPI description, for the tests' stand-in GitHub.
//
//   node scripts/github-openapi.mjs
//
// The package is some 400 MB, so it is installed in a temporary folder and removed afterwards.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const PACKAGE = '@octokit/openapi@24.0.0'
const TARGET = new URL('../fixtures/testing/github/openapi.json', import.meta.url)

const OPERATIONS = [
  'actions/download-artifact',
  'actions/get-workflow',
  'actions/get-workflow-run',
  'actions/list-artifacts-for-repo',
  'actions/list-workflow-run-artifacts',
  'actions/list-workflow-runs-for-repo',
  'git/get-commit',
  'issues/create-comment',
  'issues/list-comments',
  'issues/list-events',
  'issues/update-comment',
  'pulls/get',
  'pulls/list',
  'pulls/list-files',
  'repos/compare-commits',
  'repos/list-commits',
  'users/get-authenticated',
]
const PLAIN_KEYWORDS = ['type', 'format', 'enum', 'required']

function readDescription() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-openapi-'))
  try {
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', PACKAGE], { stdio: 'inherit' })
    const read = (name) => fs.readFileSync(path.join(folder, 'node_modules/@octokit/openapi', name), 'utf8')
    return { description: JSON.parse(read('generated/api.github.com.json')), licence: read('LICENSE') }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true })
  }
}

function extract(description) {
  const schemas = {}
  const mapValues = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]))
  const resolved = (node) =>
    node.$ref
      ? node.$ref
          .split('/')
          .slice(1)
          .reduce((parent, key) => parent[key], description)
      : node

  function reference(node) {
    const name = node.$ref.split('/').at(-1)
    if (!(name in schemas)) {
      schemas[name] = {}
      schemas[name] = asJsonSchema(resolved(node))
    }
    return { $ref: `github#/$defs/${name}` }
  }

  /** Keeps the structure and drops the prose. JSON Schema has no `nullable`. */
  function asJsonSchema(node) {
    const schema = node.$ref ? reference(node) : {}
    for (const keyword of PLAIN_KEYWORDS) if (keyword in node) schema[keyword] = node[keyword]
    if (node.properties) schema.properties = mapValues(node.properties, asJsonSchema)
    if (node.items) schema.items = asJsonSchema(node.items)
    if (node.allOf) schema.allOf = node.allOf.map(asJsonSchema)
    if (node.anyOf ?? node.oneOf) schema.anyOf = (node.anyOf ?? node.oneOf).map(asJsonSchema)
    return node.nullable ? { anyOf: [schema, { type: 'null' }] } : schema
  }

  function bodyOf(message) {
    const schema = message && resolved(message).content?.['application/json']?.schema
    return schema && asJsonSchema(schema)
  }

  const operations = {}
  for (const [route, methods] of Object.entries(description.paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      if (!OPERATIONS.includes(operation.operationId)) continue
      const [status, reply] = Object.entries(operation.responses)[0]
      const query = (operation.parameters ?? []).map(resolved).filter((parameter) => parameter.in === 'query')
      operations[operation.operationId] = {
        method: method.toUpperCase(),
        route,
        query: query.map(({ name }) => name),
        request: bodyOf(operation.requestBody),
        status: Number(status),
        reply: bodyOf(reply),
      }
    }
  }
  const missing = OPERATIONS.filter((id) => !(id in operations))
  if (missing.length > 0) throw new Error(`${PACKAGE} has no operation ${missing.join(', ')}.`)
  reference({ $ref: '#/components/schemas/basic-error' })
  return { operations, schemas }
}

const oneALine = (object) =>
  Object.entries(object)
    .map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`)
    .join(',\n')

const { description, licence } = readDescription()
const { operations, schemas } = extract(description)
const source = `GitHub's REST API description (github/rest-api-description), from ${PACKAGE}. Made by scripts/github-openapi.mjs.`
fs.writeFileSync(
  TARGET,
  `{\n${oneALine({ source, licence })},\n"operations": {\n${oneALine(operations)}\n},\n"schemas": {\n${oneALine(schemas)}\n}\n}\n`,
)
