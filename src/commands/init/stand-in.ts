import path from 'node:path'
import { besideSuite, type Layout, type NewFile } from './layout.ts'
import { type Language, takesTypeScript } from './project.ts'

const PYTHON = `"""Passband calls \`answer\` once for each run of a case."""


def answer(request):
    # Call your application here, in place of the lines below. For example:
    #   from app import reply
    #   return {"output": reply(request["input"]["message"], request["context"])}
    documents = request.get("context") or []
    if not documents:
        return {"output": "I could not find that in our documents."}
    opening = ["Sure.", "Happy to help.", "Good question."][request["seed"] % 3]
    return {"output": f"{opening} {documents[0]['text']}"}
`

const REQUEST_TYPE = `interface Request {
  seed: number
  input: { message: string }
  context?: { id: string; text: string }[]
}

`

function script(signature: string): string {
  return `// Passband calls this once for each run of a case.
export default async function answer${signature} {
  // Call your application here, in place of the lines below. For example, after
  // \`import { reply } from './src/app.js'\` at the top of this file:
  //   return { output: await reply(request.input.message, request.context) }
  const [document] = request.context ?? []
  if (!document) return { output: 'I could not find that in our documents.' }
  const opening = ['Sure.', 'Happy to help.', 'Good question.'][request.seed % 3]
  return { output: \`\${opening} \${document.text}\` }
}
`
}

/** A target that needs no model, and says where the real application goes. */
export function standIn(layout: Layout, language: Language): NewFile {
  const named = (extension: string): string => path.join(layout.dir, besideSuite(layout, 'target', extension))
  if (language === 'python') return { file: named('py'), text: PYTHON }
  if (!takesTypeScript(layout)) return { file: named('mjs'), text: script('(request)') }
  return { file: named('ts'), text: REQUEST_TYPE + script('(request: Request): Promise<{ output: string }>') }
}
