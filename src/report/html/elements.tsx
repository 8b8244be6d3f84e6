import type { ComponentChildren, VNode } from 'preact'
import { clip, formatCount } from '../../domain/text.ts'

/** A sentence in which names stand between backticks. */
export function Marked({ text }: { text: string }): VNode {
  const parts = clip(text, 4000).split(/`([^`]*)`/)
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>
}

export function Section({
  id,
  title,
  note,
  children,
}: {
  id: string
  title: string
  note?: string
  children: ComponentChildren
}): VNode {
  return (
    <section id={id} aria-labelledby={`${id}-title`}>
      <h2 id={`${id}-title`}>{title}</h2>
      {note && (
        <p class="muted">
          <Marked text={note} />
        </p>
      )}
      {children}
    </section>
  )
}

export function CaseLink({ id }: { id: string }): VNode {
  return (
    <a class="case-link" href={`#${new URLSearchParams({ case: id }).toString()}`}>
      {id}
    </a>
  )
}

export function LeftOut({ count }: { count: number }): VNode | null {
  if (count <= 0) return null
  return (
    <p class="muted">
      … and {formatCount(count)} more, in <code>result.json</code>.
    </p>
  )
}

const MOST_ROWS = 200

export function Sentences({ texts }: { texts: readonly string[] }): VNode | null {
  if (texts.length === 0) return null
  return (
    <div class="card">
      <ul>
        {texts.slice(0, MOST_ROWS).map((text) => (
          <li>
            <Marked text={text} />
          </li>
        ))}
      </ul>
      <LeftOut count={texts.length - MOST_ROWS} />
    </div>
  )
}

export function Table({
  header,
  rows,
}: {
  header: readonly string[]
  rows: readonly (readonly string[])[]
}): VNode | null {
  if (rows.length === 0) return null
  return (
    <div class="card flush" tabindex={0}>
      <table>
        <thead>
          <tr>
            {header.map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map((cells) => (
            <tr>
              {cells.map((text) => (
                <td>
                  <Marked text={text} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <LeftOut count={rows.length - MOST_ROWS} />
    </div>
  )
}
