import { relativePath } from '../domain/relative-path.ts'
import type { Suite } from '../domain/suite.ts'

export type NamedSuite = Pick<Suite, 'name' | 'file' | 'root' | 'cases' | 'select' | 'ignore' | 'scope'>

/**
 * The names by which stored files refer to the parts of a suite. A test database's password is often `password`, and
 * masking it inside the id `reset_password` would lose that case from a baseline or a shard.
 */
export function suiteNames(suite: NamedSuite): Set<string> {
  const files = new Set([suite.file, ...suite.cases.map(({ place }) => place.file)])
  return new Set([
    suite.name,
    ...[...files].map((file) => relativePath(suite.root, file)),
    ...suite.ignore,
    ...suite.scope,
    ...suite.select.flatMap(({ paths }) => paths),
    ...suite.cases.flatMap(({ id, slices, paths, properties }) => [
      id,
      ...slices,
      ...paths,
      ...properties.map((property) => property.id),
    ]),
  ])
}
