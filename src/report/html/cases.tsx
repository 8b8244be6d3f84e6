import type { VNode } from 'preact'
import type { BeforeAfter } from '../../domain/decision.ts'
import type { Sample } from '../../domain/excerpt.ts'
import { formatCount } from '../../domain/text.ts'
import { CaseLink } from './elements.tsx'
import { STANDINGS } from './viewer-data.ts'
import type { ViewerData } from './viewer/data.ts'

/** The filters and the empty grid, which the page's script fills. */
export function CaseGrid({ data }: { data: ViewerData }): VNode {
  const slices = [...new Set(data.cases.flatMap((view) => view.slices))].toSorted()
  const counts = STANDINGS.map((standing) => ({
    standing,
    count: data.cases.filter((view) => view.standing === standing).length,
  }))
  return (
    <>
      <div id="filters" role="search">
        <input id="search" type="search" aria-label="Search" placeholder="Search cases, replies and traces ( / )" />
        <select id="standing" aria-label="Outcome">
          <option value="">Any outcome</option>
          <option value="trouble">Not passing</option>
          {counts
            .filter(({ count }) => count > 0)
            .map(({ standing, count }) => (
              <option value={standing}>{`${standing} (${formatCount(count)})`}</option>
            ))}
        </select>
        <select id="slice" aria-label="Slice">
          <option value="">Any slice</option>
          {slices.map((slice) => (
            <option value={slice}>{slice}</option>
          ))}
        </select>
        <select id="property" aria-label="Property">
          <option value="">All properties</option>
          {data.properties.map((property) => (
            <option value={property}>{property}</option>
          ))}
        </select>
      </div>
      <noscript>The grid of cases needs JavaScript. The same outcomes are in result.json.</noscript>
      <div class="card flush">
        <table class="grid-of-cases">
          <thead>
            <tr>
              <th scope="col">Case</th>
              <th scope="col" class="wide-only">
                Slices
              </th>
              <th scope="col">Runs</th>
              <th scope="col" class="figure">
                Pass rate, base → now
              </th>
              <th scope="col">Outcome</th>
            </tr>
          </thead>
          <tbody id="case-rows" />
        </table>
      </div>
      <p class="grid-foot">
        <span id="case-count" class="muted" role="status" />
        <button id="more-cases" type="button" hidden>
          Show more
        </button>
      </p>
    </>
  )
}

export function SamplePairs({ pairs }: { pairs: readonly BeforeAfter[] }): VNode {
  return (
    <>
      {pairs.map((pair) => (
        <article class="card">
          <p>
            <CaseLink id={pair.case_id} />{' '}
            <span class="muted">
              differs in {pair.differs_in}
              {pair.allowed && ', which the case allows'}
            </span>
          </p>
          <div class="side-by-side">
            <Reply title="Before" sample={pair.before} />
            <Reply title="After" sample={pair.after} />
          </div>
        </article>
      ))}
    </>
  )
}

function Reply({ title, sample }: { title: string; sample: Sample }): VNode {
  return (
    <div class="part">
      <h4>
        {title}: {sample.passed ? 'passed' : 'failed'}
      </h4>
      <pre>{sample.output}</pre>
      {sample.route && sample.route.length > 0 && <small>Tools: {sample.route.join(' → ')}</small>}
    </div>
  )
}
