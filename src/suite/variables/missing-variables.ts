import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import type { ModelSpec } from '../../domain/model.ts'
import type { Property } from '../../domain/property.ts'
import type { Entry } from '../../files/entry.ts'
import { usualKeyVariable } from '../../models/endpoint.ts'
import { callsNoModel } from '../../world/calls-no-model.ts'
import type { CaseWorld } from '../load/case-world.ts'
import type { ReadTarget } from '../load/read-level.ts'
import type { UnsetVariable } from './read-filled.ts'

/** The variables that a case cannot run without. A path in `ofModels` starts with the model's name. */
export function missingVariables(
  { target, world, properties }: { target: ReadTarget; world: CaseWorld; properties: Property[] },
  ofModels: UnsetVariable[],
): Case['missing_variables'] {
  if (target.unset.length + world.unset.length + ofModels.length === 0) return []
  // A replay must work on a fork, which has no keys. Its judges are still called.
  const isLive = !callsNoModel(world)
  const models = new Set([...(isLive ? target.models : []), ...properties.flatMap((one) => one.models ?? [])])
  const needed = [
    ...target.unset.filter(({ path }) => isLive || path[0] !== 'env'),
    ...world.unset.filter(({ path }) => path[0] !== 'gateway' || (isLive && world.gateway)),
    ...ofModels.filter(({ path }) => models.has(String(path[0]))),
  ]
  return needed
    .filter(({ name }, at) => needed.findIndex((other) => other.name === name) === at)
    .map(({ name, place }) => ({ name, place }))
}

/** A model at its provider's own address needs that provider's usual key, though the suite does not name it. */
export function unsetProviderKeys(models: Record<string, ModelSpec>, suite: Entry, host: Host): UnsetVariable[] {
  return Object.entries(models).flatMap(([model, spec]) => {
    const name = usualKeyVariable(spec, host.env)
    return name && !host.env[name] ? [{ name, path: [model], place: suite.placeOf(['models', model]) }] : []
  })
}
