import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import * as z from 'zod'
import { resultSchema } from '../../src/domain/result.ts'
import { typeText } from './type-text.ts'

const IMPORT = /(from |import\()(['"])([^'"]+)\2/g
/** Merges with the platform's own, and stands in for it in a project that has neither the DOM's types nor Node's. */
const ABORT_SIGNAL = 'declare global {\n    interface AbortSignal {}\n}\n'

/** Writes the declarations that src/index.ts reaches. They import no package, since a user has none of ours. */
export function writeTypes(root: string, folder: string): void {
  const draft = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-types-'))
  try {
    emitDeclarations(root, draft)
    // The result's type is inferred by zod, so it is spelt out instead.
    const result = `/** \`result.json\`. */\nexport type Result = ${typeText(z.toJSONSchema(resultSchema))};\n`
    fs.writeFileSync(path.join(draft, 'domain/result.d.ts'), result)
    fs.appendFileSync(path.join(draft, 'index.d.ts'), ABORT_SIGNAL)
    fs.rmSync(folder, { recursive: true, force: true })
    copyReached('index.d.ts', draft, folder)
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
}

function emitDeclarations(root: string, outDir: string): void {
  const project = path.join(outDir, 'tsconfig.json')
  const rootDir = path.join(root, 'src')
  const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, newLine: 'lf' }
  const config = {
    extends: path.join(root, 'tsconfig.json'),
    compilerOptions: { ...emit, rootDir, outDir, typeRoots: [path.join(root, 'node_modules/@types')] },
    include: [path.join(rootDir, 'index.ts')],
  }
  fs.writeFileSync(project, JSON.stringify(config))
  const compiler = path.join(root, 'node_modules/typescript/bin/tsc')
  execFileSync(process.execPath, [compiler, '--project', project], { stdio: 'inherit' })
}

function copyReached(name: string, from: string, to: string): void {
  const copy = path.join(to, name)
  if (fs.existsSync(copy)) return
  const text = fs.readFileSync(path.join(from, name), 'utf8')
  const renamed = text.replaceAll(IMPORT, (statement) => statement.replace(/\.ts(?=['"]$)/, '.js'))
  fs.mkdirSync(path.dirname(copy), { recursive: true })
  fs.writeFileSync(copy, renamed)
  for (const [, , , specifier = ''] of text.matchAll(IMPORT)) {
    if (!specifier.startsWith('.')) throw new Error(`The public types reach ${name}, which imports ${specifier}.`)
    copyReached(path.join(path.dirname(name), specifier.replace(/\.ts$/, '.d.ts')), from, to)
  }
}
