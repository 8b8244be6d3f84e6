import { execFileSync } from 'node:child_process'

const EXTENSIONS = ['table', 'strikethrough', 'autolink', 'tagfilter', 'tasklist', 'footnotes']

const STYLES = `
body { margin: 0; padding: 8px; background: #fff; color: #1f2328; font: 14px/1.5 'Segoe UI', Helvetica, Arial, sans-serif }
main { border: 1px solid #d1d9e0; border-radius: 6px; padding: 16px; overflow-wrap: break-word }
h3, h4 { margin: 24px 0 16px; line-height: 1.25 }
h3 { font-size: 1.25em; margin-top: 0 }
p, ul, table, pre, blockquote, details { margin: 0 0 16px }
main > :last-child { margin-bottom: 0 }
a { color: #0969da }
code { font: 85% ui-monospace, 'Liberation Mono', monospace; background: #818b981f; padding: .2em .4em; border-radius: 6px }
strong code { font-weight: 700 }
pre { background: #f6f8fa; padding: 16px; border-radius: 6px; overflow: auto; line-height: 1.45 }
pre code { background: none; padding: 0 }
blockquote { padding: 0 1em; color: #59636e; border-left: .25em solid #d1d9e0 }
table { border-collapse: collapse; display: block; max-width: 100%; overflow: auto }
th, td { border: 1px solid #d1d9e0; padding: 6px 13px }
tr:nth-child(2n) { background: #f6f8fa }
hr { height: .25em; margin: 24px 0; background: #d1d9e0; border: 0 }
`

/** Markdown as GitHub's own parser renders it. Raw HTML is let through, as GitHub does before it sanitises. */
export function cmarkGfm(markdown: string): string {
  const flags = ['--unsafe', ...EXTENSIONS.flatMap((name) => ['-e', name])]
  return execFileSync('cmark-gfm', flags, { input: markdown, encoding: 'utf8' })
}

/** A page that shows a comment much as a pull request does. */
export function commentPage(markdown: string): string {
  return `<!doctype html><meta charset="utf-8"><style>${STYLES}</style><main>${cmarkGfm(markdown)}</main>`
}
