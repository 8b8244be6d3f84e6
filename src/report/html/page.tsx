import type { Result } from '../../domain/result.ts'
import { digestOf } from '../digest.ts'
import { headlineOf } from '../words/headline.ts'
import { documentOf } from './document.tsx'
import { Section } from './elements.tsx'
import type { EmbeddedRuns } from './embed-runs.ts'
import { topicsOf } from './topics.tsx'
import { Verdict } from './verdict.tsx'
import { leftOutNote, viewerData } from './viewer-data.ts'
import { viewerScript } from './viewer/script.ts'

/** `report.html`. */
export function renderPage(result: Result, embedded: EmbeddedRuns): string {
  const digest = digestOf(result)
  const data = viewerData(digest, embedded)
  const topics = topicsOf(digest, data, leftOutNote(digest, embedded))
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
  const title = `${headlineOf(digest).verdict} · ${result.suite.name} · Passband`
  return documentOf(title, body, { script: viewerScript(), data })
}
