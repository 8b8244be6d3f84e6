import type { Span } from '../fact.ts'

const LONGEST_LOCAL_PART = 64
const LOCAL_CHARACTER = /[\p{L}\p{N}._%+'-]/u
const DOMAIN = /(?:[\p{L}\p{N}][\p{L}\p{N}-]{0,62}\.){1,8}\p{L}{2,24}(?![\p{L}\p{N}])/uy

/** `logo@2x.png` is a file, and `git@host:path` a repository. */
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|[cm]?js|tsx?|json|ya?ml|html?|pdf|txt)$/i

/** Works outwards from each `@`, so that a long run of letters is not read again from each of them. */
export function findEmails(text: string): Span[] {
  const emails: Span[] = []
  for (let at = text.indexOf('@'); at !== -1; at = text.indexOf('@', at + 1)) {
    DOMAIN.lastIndex = at + 1
    const domain = DOMAIN.exec(text)?.[0]
    if (!domain || FILE_NAME.test(domain)) continue
    const start = localPartStart(text, at)
    const end = at + 1 + domain.length
    if (start === at || (text.slice(start, at) === 'git' && text[end] === ':')) continue
    emails.push({ start, end, text: text.slice(start, end) })
  }
  return emails
}

function localPartStart(text: string, at: number): number {
  let start = at
  while (start > 0 && at - start < LONGEST_LOCAL_PART && LOCAL_CHARACTER.test(text.charAt(start - 1))) start--
  // The `n` of an escaped line break, and an opening quote, are not part of the address.
  if (text[start - 1] === '\\' && /[nrt]/.test(text.charAt(start)) && start + 1 < at) start++
  while (start < at && ".'-".includes(text.charAt(start))) start++
  return start
}
