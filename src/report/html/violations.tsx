import type { VNode } from 'preact'
import type { Violation } from '../../domain/decision.ts'
import { formatCount } from '../../domain/text.ts'
import { checkOf, type Digest, type ViolationGroup } from '../digest.ts'
import { environmentChange, evidenceOf, howOften, groupTotals, standing } from '../words/violations.ts'
import { waiverFor } from '../words/waiver.ts'
import { CaseLink, LeftOut, Marked } from './elements.tsx'

const MOST_GROUPS = 50
const MOST_CASES = 4

export function Violations({ digest }: { digest: Digest }): VNode {
  return (
    <>
      {digest.groups.slice(0, MOST_GROUPS).map((group) => (
        <Group digest={digest} group={group} />
      ))}
      <LeftOut count={digest.groups.length - MOST_GROUPS} />
    </>
  )
}

function Group({ digest, group }: { digest: Digest; group: ViolationGroup }): VNode {
  const waiver = waiverFor(digest.result, group)
  const rest = group.violations.length - MOST_CASES
  return (
    <article class="card violation">
      <h3>
        <span class={`pill ${group.blocks ? 'is-violated' : 'is-error'}`}>{group.blocks ? 'blocks' : 'excused'}</span>
        <code>{group.property}</code> <span class="muted">{groupTotals(digest, group)}</span>
      </h3>
      {group.violations.slice(0, MOST_CASES).map((violation) => (
        <Item digest={digest} violation={violation} />
      ))}
      {rest > 0 && (
        <p class="muted">
          … and {formatCount(rest)} more, under <a href="#cases">Cases</a>.
        </p>
      )}
      {waiver && (
        <details>
          <summary>Not caused by this change? Paste this waiver into the suite file</summary>
          <pre>{waiver}</pre>
        </details>
      )}
    </article>
  )
}

function Item({ digest, violation }: { digest: Digest; violation: Violation }): VNode {
  const finding = checkOf(digest, violation.case_id, violation.property)?.counts.finding
  const changes = (violation.environment_changes ?? []).map(environmentChange).join(', ')
  return (
    <div class="item">
      <p>
        <CaseLink id={violation.case_id} />{' '}
        <span class="muted">
          <Marked text={`${howOften(digest, violation)} · ${standing(digest, violation)}`} />
        </span>
      </p>
      {finding && (
        <p>
          <Marked text={evidenceOf(finding)} />
        </p>
      )}
      {changes && (
        <p class="muted">
          <Marked text={`Environment changed: ${changes}`} />
        </p>
      )}
    </div>
  )
}
