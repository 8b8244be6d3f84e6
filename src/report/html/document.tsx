import { createHash } from 'node:crypto'
import type { VNode } from 'preact'
import { renderToString } from 'preact-render-to-string'
import { jsonTextForJavaScript } from '../../domain/json.ts'
import { unicodeEscape } from '../../domain/text.ts'
import { inert } from '../inert.ts'
import { STYLES } from './styles.ts'

/** A page whose policy lets it run its own script and styles, and load nothing at all. */
export function documentOf(title: string, body: VNode, viewer?: { script: string; data: unknown }): string {
  const policy = `default-src 'none'; script-src ${viewer ? policyHash(viewer.script) : "'none'"}; style-src ${policyHash(STYLES)}; base-uri 'none'; form-action 'none'`
  const scripts = viewer
    ? `<script id="data" type="application/json">${scriptSafe(jsonTextForJavaScript(viewer.data))}</script>\n<script>${viewer.script}</script>`
    : ''
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${inert(renderToString(<title>{title}</title>))}
<style>${STYLES}</style>
</head>
<body>
${inert(renderToString(body))}
${scripts}
</body>
</html>
`
}

function policyHash(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`
}

/** The same JSON, which can neither end its element nor, when printed in a job, issue a command. */
function scriptSafe(json: string): string {
  return json.replaceAll(/[<\u007F-\u009F\u2028\u2029]|#(?=#)/g, unicodeEscape)
}
