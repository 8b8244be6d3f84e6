import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { diffArrays } from 'diff'
import { relativePath } from '../../domain/relative-path.ts'
import { git } from '../../processes/git-command.ts'
import { listPaths } from '../../processes/git.ts'

// A change, less some of its edits, is written as a commit that no ref names. So it is checked out, and trusted or
// not, like any other commit. The user's index, branches and files stay as they are.

const MOST_SPLIT_FILES = 300
const MOST_SPLIT_CHARS = 1_000_000
const DIFF_MS = 2000
/** Fixed, so that the same state has the same name when the work is resumed. */
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Passband'],
    [`GIT_${role}_EMAIL`, 'passband@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
)

/** A hunk, a line of a prompt, or a whole file that is no text. */
export interface Edit {
  file: string
  line: number
  removed: string
  added: string
}

interface ChangedFile {
  name: string
  mode: string
  /** Its old mode and blob, as `update-index` takes them. */
  before: string
  /** The text in order, with the edits in their places. */
  parts: (string | Edit)[]
}

export interface Change {
  edits: Edit[]
  /** The commit that has all of the change but these edits. */
  without(edits: readonly Edit[]): Promise<string>
}

/** `head` itself, or a commit on top of it with what is uncommitted. */
export async function workingCommit(head: string, root: string, out: string): Promise<string> {
  const own = `${relativePath(root, out)}/`
  const untracked = (await listPaths(['ls-files', '--others', '--exclude-standard', '-z'], root)).filter(
    (file) => !file.startsWith(own) && !/(^|\/)(\.passband\/|\.env|node_modules\/|__pycache__\/)|\/$/.test(file),
  )
  const edited = await listPaths(['diff', '--name-only', '--no-renames', '--no-ext-diff', '-z', head, '--'], root)
  const files = [...edited, ...untracked]
  return files.length === 0 ? head : commitOn(head, root, ['--add', '--remove', '-z', '--stdin'], files)
}

export async function changeBetween(from: string, to: string, root: string): Promise<Change> {
  const raw = await listPaths(['diff-tree', '-r', '-z', '--no-renames', from, to], root)
  const files: ChangedFile[] = []
  for (let at = 0; at < raw.length; at += 2) {
    const [oldMode = '', mode = '', oldBlob = '', blob = ''] = raw[at]!.slice(1).split(' ')
    const name = raw[at + 1]!
    const textOf = (id: string): Promise<string> => git(['cat-file', 'blob', id], root).catch(() => '\0')
    const isEdited = oldMode === mode && mode.startsWith('100') && files.length < MOST_SPLIT_FILES
    const parts = isEdited ? partsOf(name, await textOf(oldBlob), await textOf(blob)) : undefined
    files.push({
      name,
      mode,
      before: `${oldMode} ${oldBlob}`,
      parts: parts ?? [{ file: name, line: 1, removed: '', added: '' }],
    })
  }
  const editsOf = ({ parts }: ChangedFile): Edit[] => parts.filter((part) => typeof part !== 'string')

  async function without(edits: readonly Edit[]): Promise<string> {
    const undone = new Set(edits)
    if (files.flatMap(editsOf).every((edit) => undone.has(edit))) return from
    const entries: string[] = []
    for (const file of files.filter((one) => editsOf(one).some((edit) => undone.has(edit)))) {
      const text = file.parts.map((part) =>
        typeof part === 'string' ? part : undone.has(part) ? part.removed : part.added,
      )
      const entry = editsOf(file).every((edit) => undone.has(edit))
        ? file.before
        : `${file.mode} ${(await git(['hash-object', '-w', '--stdin'], root, {}, text.join(''))).trim()}`
      entries.push(`${entry}\t${file.name}`)
    }
    return entries.length === 0 ? to : commitOn(to, root, ['-z', '--index-info'], entries)
  }
  return { edits: files.flatMap(editsOf), without }
}

async function commitOn(parent: string, root: string, update: string[], entries: string[]): Promise<string> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-index-'))
  const env = { ...IDENTITY, GIT_INDEX_FILE: path.join(folder, 'index') }
  const plain = ['-c', 'core.splitIndex=false', '-c', 'core.fsmonitor=false']
  try {
    await git([...plain, 'read-tree', parent], root, env)
    await git([...plain, 'update-index', ...update], root, env, entries.map((entry) => `${entry}\0`).join(''))
    const tree = (await git([...plain, 'write-tree'], root, env)).trim()
    return (await git(['commit-tree', '--no-gpg-sign', '-p', parent, '-m', 'Scratch', tree], root, env)).trim()
  } finally {
    fs.rmSync(folder, { recursive: true, force: true })
  }
}

function partsOf(file: string, before: string, after: string): ChangedFile['parts'] | undefined {
  if ([before, after].some((text) => text.length > MOST_SPLIT_CHARS || /[\0\uFFFD]/.test(text))) return undefined
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []
  const changes = diffArrays(linesOf(before), linesOf(after), { timeout: DIFF_MS })
  if (!changes) return undefined
  const parts: ChangedFile['parts'] = []
  let line = 1
  for (const [at, change] of changes.entries()) {
    if (change.added && changes[at - 1]?.removed) continue
    if (!change.added && !change.removed) {
      parts.push(change.value.join(''))
      line += change.value.length
      continue
    }
    const removed = change.removed ? change.value : []
    const added = change.added ? change.value : changes[at + 1]?.added ? changes[at + 1]!.value : []
    for (const [old, now] of isProse(file, [...removed, ...added])
      ? lineByLine(removed, added)
      : [[removed, added] as const]) {
      parts.push({ file, line, removed: old.join(''), added: now.join('') })
      line += now.length
    }
  }
  return parts
}

/** A prompt still works with any of its lines taken back, wherever it stands. Code seldom does. */
function isProse(file: string, lines: string[]): boolean {
  const worded = lines.filter((line) => /(\p{L}+[,.:]? ){3}|\p{Lo}{6}/u.test(line) && !/[=;]|[{(]\s*$/.test(line))
  return /\.(txt|md|mdx|prompt|prompty|j2|jinja2?|hbs|mustache|tmpl)$/i.test(file) || 2 * worded.length > lines.length
}

/** Pairs each line with its rewording. The lines between two such pairs are paired in their order. */
function lineByLine(removed: string[], added: string[]): (readonly [string[], string[]])[] {
  const words = new Map(
    [...removed, ...added].map((line) => [line, new Set(line.toLowerCase().match(/[\p{L}\p{N}]+/gu))]),
  )
  const isAlike = (one: string, other: string): boolean => {
    const [a, b] = [words.get(one)!, words.get(other)!]
    return 2 * [...a].filter((word) => b.has(word)).length > Math.max(a.size, b.size)
  }
  const pairs: (readonly [string[], string[]])[] = []
  let [old, now, oldEnd, nowEnd] = [0, 0, 0, 0]
  const flush = (): void => {
    while (old < oldEnd || now < nowEnd)
      pairs.push([old < oldEnd ? [removed[old++]!] : [], now < nowEnd ? [added[now++]!] : []])
  }
  const whole = [{ count: Math.max(removed.length, added.length), added: false, removed: false }]
  for (const change of diffArrays(removed, added, { comparator: isAlike, timeout: DIFF_MS }) ?? whole) {
    const isPaired = !change.added && !change.removed
    if (isPaired) flush()
    if (!change.added) oldEnd = Math.min(removed.length, oldEnd + change.count)
    if (!change.removed) nowEnd = Math.min(added.length, nowEnd + change.count)
    if (isPaired) flush()
  }
  flush()
  return pairs
}
