import { ALL } from '../../domain/case.ts'
import type { JsonObject } from '../../domain/json.ts'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import type { Entry } from '../../files/entry.ts'
import { tooManyCases } from '../../files/limit-problems.ts'
import { targetNamed } from '../../targets/list.ts'
import type { ListedTest } from '../../targets/target.ts'
import type { Defaults } from './read-defaults.ts'

const RATE = { id: 'passes', severity: 'distributional', oracle: 'test_passed' }
const INVARIANT = { ...RATE, severity: 'blocking' }

/** A case for each test of the suite's target. `undefined` if it is a target that has no tests. */
export async function testEntries({ level, loading }: Defaults): Promise<Entry<JsonObject>[] | undefined> {
  const { diagnostics, host, view } = loading
  const spec = level.target?.value
  if (!spec) return undefined
  const placeOf = (...path: (string | number)[]): ReturnType<Entry['placeOf']> =>
    level.entry.placeOf(['target', ...path])
  let tests: ListedTest[] | undefined
  try {
    tests = await targetNamed(spec.kind).tests?.(spec.options, { spec, dir: view.dir, host })
    if (tests && tests.length > LIMITS.cases) throw new UsageError(tooManyCases(placeOf()))
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    for (const { place = placeOf(), message, remedy } of error.problems) diagnostics.add(place, message, remedy)
    return []
  }
  if (!tests) {
    if (spec.invariants ?? spec.exclude)
      diagnostics.add(placeOf(), '`invariants` and `exclude` apply only to tests.', 'Remove them, or name JUnit files.')
    return undefined
  }

  const [invariants, excluded] = [(spec.invariants ?? []).map(matcherOf), (spec.exclude ?? []).map(matcherOf)]
  const kept = tests.filter((test) => !excluded.some((matches) => matches(test)))
  if (kept.every(({ isOff }) => isOff)) {
    diagnostics.add(placeOf(), 'No test was found to run.', 'Check `args`, `cwd` and `exclude`.')
    return []
  }
  for (const [index, matches] of invariants.entries()) {
    if (kept.some(matches)) continue
    const remedy = `Name a marker, a file, or ids with \`*\` for any text. One id is ${code(kept[0]!.id)}.`
    diagnostics.add(placeOf('invariants', index), `${code(spec.invariants![index]!)} matches no test.`, remedy)
  }
  return kept.map((test) => ({
    value: {
      id: test.id,
      input: test.input,
      slices: test.slices.filter((slice) => slice !== ALL && slice !== ''),
      ...(test.isOff && { metadata: { skipped: true } }),
      required_properties: [invariants.some((matches) => matches(test)) ? INVARIANT : RATE],
    },
    placeOf: () => test.place,
  }))
}

/** A pattern names a slice or an id, with or without its file and its parameters. Only `*` is special. */
function matcherOf(pattern: string): (test: ListedTest) => boolean {
  const [first = '', ...parts] = pattern.split('*')
  const last = parts.pop()
  function fits(name: string): boolean {
    if (last === undefined) return name === first
    let at = name.startsWith(first) ? first.length : Infinity
    for (const part of parts) at = name.includes(part, at) ? name.indexOf(part, at) + part.length : Infinity
    return at <= name.length - last.length && name.endsWith(last)
  }
  return ({ id, slices }) => {
    const names = [id, id.slice(id.indexOf('::') + 1).replace(/^:/, '')]
    return [...slices, ...names, ...names.map((name) => name.replace(/(?<=\w)\[.*\]$/, ''))].some(fits)
  }
}
