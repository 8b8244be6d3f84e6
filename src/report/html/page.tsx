import { createHash } from 'node:crypto'
import { renderToString } from 'preact-render-to-string'
import { jsonTextForJavaScript } from '../../domain/json.ts'
import type { Result } from '../../domain/result.ts'
import { digestOf } from '../digest.ts'
import { inert } from '../inert.ts'
import { headlineOf } from '../words/headline.ts'
import { Section } from './elements.tsx'
import type { EmbeddedRuns } from './embed-runs.ts'
import { STYLES } from './styles.ts'
import { topicsOf } from './topics.tsx'
import { Verdict } from './verdict.tsx'
import { leftOutNote, viewerData } from './viewer-data.ts'
import { viewerScript } from './viewer/script.ts'

/** `report.html`. Its policy lets it run its own script and styles, and load nothing at all. */
export function renderPage(result: Result, embedded: EmbeddedRuns): string {
  const digest = digestOf(result)
  const data = viewerData(digest, embedded)
  const topics = topicsOf(digest, data, leftOutNote(digest, embedded))
  const script = viewerScript()
  const policy = `default-src 'none'; script-src ${policyHash(script)}; style-src ${policyHash(STYLES)}; base-uri 'none'; form-action 'none'`
  const title = <title>{`${headlineOf(digest).verdict} · ${result.suite.name} · Passband`}</title>
  const body = (
    <>
      <nav aria-label="Sections">
        <b>Passband</b>
        <div>{topics.map(({ id, short }) => short && <a href={`#${id}`}>{short}</a>)}</div>
        <button id="theme" type="button" aria-label="Switch between light and dark">
          ◐
        </button>
      </nav>
      <main>
        <Verdict digest={digest} />
        {topics.map(({ id, title: heading, note, content }) => (
          <Section id={id} title={heading} note={note}>
            {content}
          </Section>
        ))}
      </main>
    </>
  )
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${inert(renderToString(title))}
<style>${STYLES}</style>
</head>
<body>
${inert(renderToString(body))}
<script id="data" type="application/json">${scriptSafe(jsonTextForJavaScript(data))}</script>
<script>${script}</script>
</body>
</html>
`
}

function policyHash(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`
}

/** The same JSON, which can neither end its element nor, when printed in a job, issue a command. */
function scriptSafe(json: string): string {
  return json.replaceAll(
    /[<\u007F-\u009F\u2028\u2029]|#(?=#)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
