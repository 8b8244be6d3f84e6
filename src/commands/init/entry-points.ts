import fs from 'node:fs'
import path from 'node:path'
import { relativePath } from '../../domain/relative-path.ts'
import { besideSuite, type Layout, type NewFile } from './layout.ts'
import type { Language } from './project.ts'

/** Something in the project's code that may take a user's message and answer it. */
export interface EntryPoint {
  language: Language
  file: string
  name: string
  /** The expression that calls it on `message`. */
  call: string
  /** What else the call needs imported. */
  imports?: string
  /** The parameters that it needs besides the message. */
  unknown: string[]
  score: number
}

type Shape = [pattern: RegExp, context: RegExp, call: (name: string) => string, imports?: string]

const AGENTS: Record<Language, Shape[]> = {
  python: [
    [
      /^(\w+) = (?:\w+\.compile|create_react_agent|create_agent)\(/gm,
      /langgraph|langchain/,
      (name) =>
        `await ${name}.ainvoke({"messages": [("user", message)]}, {"configurable": {"thread_id": str(uuid4())}})`,
      'from uuid import uuid4',
    ],
    [
      /^(\w+)(?::.+?)? = Agent(?:\[.*\])?\(/gm,
      /^from agents\b/m,
      (name) => `await Runner.run(${name}, message)`,
      'from agents import Runner',
    ],
    [/^(\w+)(?::.+?)? = Agent(?:\[.*\])?\(/gm, /pydantic_ai/, (name) => `await ${name}.run(message)`],
  ],
  node: [
    [
      /^export const (\w+) = new (?:ToolLoop|Experimental_)?Agent\(/gm,
      /from ['"]ai['"]/,
      (name) => `${name}.generate({ prompt: message })`,
    ],
    [
      /^export const (\w+) = new Agent\(/gm,
      /@openai\/agents/,
      (name) => `run(${name}, message)`,
      "import { run } from '@openai/agents'",
    ],
    [
      /^export const (\w+) = (?:\w+\.compile|createReactAgent|createAgent)\(/gm,
      /langgraph|langchain/,
      (name) =>
        `${name}.invoke({ messages: [{ role: 'user', content: message }] }, { configurable: { thread_id: crypto.randomUUID() } })`,
    ],
    [
      /^export (?:async function|const) (POST)\b/gm,
      /\bmessages\b/,
      () =>
        `POST(new Request('http://localhost/', { method: 'POST', body: JSON.stringify({ messages: [{ role: 'user', content: message, parts: [{ type: 'text', text: message }] }] }) }))`,
    ],
  ],
}
const FUNCTIONS: Record<Language, RegExp> = {
  python: /^(async )?def ([a-z]\w*)\(([^)]*)\)/gm,
  node: /^export (async )?(?:function |const )([a-z]\w*)(?: = (?:async )?)?\(([^)]*)\)/gm,
}
const ANSWERS =
  /answer|chat|ask|respond|reply|converse|query|agent|assistant|generate|handle|invoke|run|rag|complet|classif|summar|extract/i
const MESSAGE = /^(?:user_?)?(?:question|message|query|prompt|text|input|msg|utterance|q)$/i

export function entryPointsIn(file: string, text: string): EntryPoint[] {
  const language = file.endsWith('.py') ? 'python' : 'node'
  const agents = AGENTS[language].flatMap(([pattern, context, call, imports]) =>
    Array.from(context.test(text) ? text.matchAll(pattern) : [], ([, name = ''], order): EntryPoint => {
      // The agent that hands over to the others is defined last.
      return { language, file, name, call: call(name), imports, unknown: [], score: 4 + order / 100 }
    }),
  )
  const functions = [...text.matchAll(FUNCTIONS[language])].flatMap(
    ([, isAsync, name = '', list = '']): EntryPoint[] => {
      const parameters = list
        .replaceAll(/\[[^\]]*\]|<[^>]*>/g, '')
        .split(',')
        .map((one) => one.trim())
        .filter(Boolean)
      const [first, ...rest] = parameters.map((one) => ({
        name: /^\w*/.exec(one)![0],
        isNeeded: !/[=?*]|\.\.\./.test(one),
      }))
      if (!first?.name || /embed|index|ingest|load|parse|build|format|search|retriev/i.test(name)) return []
      const isList = /^(?:messages|history)$/.test(first.name)
      const unknown = rest.filter(({ isNeeded }) => isNeeded).map((one) => one.name)
      const given = [
        isList
          ? language === 'python'
            ? '[{"role": "user", "content": message}]'
            : "[{ role: 'user', content: message }]"
          : 'message',
        ...unknown.map(() => (language === 'python' ? 'None' : 'undefined')),
      ]
      const score = (ANSWERS.test(name) ? 2 : 0) + (MESSAGE.test(first.name) || isList ? 3 : 0) - unknown.length / 2
      const call = `${isAsync && language === 'python' ? 'await ' : ''}${name}(${given.join(', ')})`
      return score >= 2 ? [{ language, file, name, call, unknown, score }] : []
    },
  )
  return [...agents, ...functions]
}

/** A target in the application's folder that calls it. `line` is the one that is left to finish, if any is. */
export function targetFor(entry: EntryPoint, layout: Layout, dir: string): NewFile & { line?: number } {
  const source = path.join(layout.dir, entry.file)
  const isPython = entry.language === 'python'
  const todo =
    entry.unknown.length > 0 ? `${isPython ? '  #' : ' //'} To do: give it ${entry.unknown.join(' and ')}.` : ''
  const lines = isPython ? pythonLines(entry, source, dir, todo) : scriptLines(entry, source, dir, todo)
  const file = path.join(dir, besideSuite(layout, 'target', isPython ? 'py' : 'mjs'))
  return {
    file,
    text: `${lines.join('\n')}\n`,
    line: todo ? lines.findIndex((one) => one.endsWith(todo)) + 1 : undefined,
  }
}

function pythonLines({ name, call, imports }: EntryPoint, source: string, dir: string, todo: string): string[] {
  const folder = path.dirname(source)
  const siblings = fs.readFileSync(source, 'utf8').match(/(?<=^(?:from|import) )\w+/gm) ?? []
  const isScript = siblings.some((module) => fs.existsSync(path.join(folder, `${module}.py`)))
  const root = isScript ? folder : relativePath(dir, source).startsWith('src/') ? path.join(dir, 'src') : dir
  const module = relativePath(root, source)
    .replace(/(?:\/__init__)?\.py$/, '')
    .replaceAll('/', '.')
  const local = name === 'answer' ? 'application' : name
  return [
    '"""Passband calls `answer` once for each run of a case."""',
    '',
    ...(root === dir
      ? []
      : [
          'import sys',
          'from pathlib import Path',
          '',
          `sys.path.insert(0, str(Path(__file__).parent / ${JSON.stringify(relativePath(dir, root))}))`,
          '',
        ]),
    ...(imports ? [imports] : []),
    `from ${module} import ${name}${local === name ? '' : ` as ${local}`}`,
    '',
    '',
    `${call.startsWith('await ') ? 'async ' : ''}def answer(request):`,
    '    message = request["input"]',
    `    return ${call.replace(/\banswer(?=[(.,])/, local)}${todo}`,
  ]
}

function scriptLines({ name, call, imports }: EntryPoint, source: string, dir: string, todo: string): string[] {
  return [
    ...(imports ? [imports] : []),
    `import { ${name} } from ${JSON.stringify(`./${relativePath(dir, source)}`)}`,
    '',
    '// Passband calls this once for each run of a case.',
    `export default ({ input: message }) => ${call}${todo}`,
  ]
}
