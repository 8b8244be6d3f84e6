import picomatch from 'picomatch'

export type PathMatcher = (path: string) => boolean

/** A path or a glob in the one spelling that is compared: forward slashes, no `./`, and accents composed. */
export function portablePath(path: string): string {
  return path
    .normalize('NFC')
    .replaceAll(/[\\/]+/g, '/')
    .replace(/^(?:\.?\/)+/, '')
    .replaceAll(/\/\.(?=\/)/g, '')
}

/** Matches what one of the globs matches and none that starts with `!` does. A folder stands for all that is in it. */
export function pathMatcher(globs: readonly string[]): PathMatcher {
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(globMatcher)
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => globMatcher(glob.slice(1)))
  const onlyExcludes = wanted.length === 0 && unwanted.length > 0
  return (path) =>
    (onlyExcludes || wanted.some((matches) => matches(path))) && !unwanted.some((matches) => matches(path))
}

/** The folders before a glob's first wildcard, or the whole of a plain path. */
export function fixedStart(glob: string): string {
  return portablePath(glob).replace(/[^/]*[*?[{(].*/s, '')
}

function globMatcher(written: string): PathMatcher {
  const glob = portablePath(written).replace(/\/$/, '')
  // To picomatch, `**` leaves out `../x`, and a name with a line break in it.
  if (glob === '' || glob === '.' || glob === '**') return () => true
  const isLiterally = (path: string): boolean => path === glob || path.startsWith(`${glob}/`)
  if (!/[*?[{(]/.test(glob)) return isLiterally

  // Frameworks name folders `(shop)`, which picomatch would take for a group.
  const pattern = glob.replaceAll(/(?<![?*+@!])\(([^()|]*)\)/g, '\\($1\\)')
  const matches = picomatch(written.endsWith('/') ? `${pattern}/**` : pattern, { dot: true, nonegate: true })
  return (path) => isLiterally(path) || matches(path)
}
