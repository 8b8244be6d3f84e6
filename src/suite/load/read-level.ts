import type * as z from 'zod'
import type { SamplingPolicy } from '../../domain/case.ts'
import type { JsonObject } from '../../domain/json.ts'
import type { Environment } from '../../domain/request.ts'
import type { Hooks, TargetSpec } from '../../domain/target.ts'
import { code } from '../../domain/text.ts'
import type { GatewaySpec, ToolSpec } from '../../domain/world.ts'
import { type Entry, entryAt } from '../../files/entry.ts'
import { inspectHooks, inspectTarget } from '../../targets/inspect-target.ts'
import { targetSchema } from '../../targets/schema.ts'
import { gatewaySchema } from '../../world/schema.ts'
import { PROPERTY_LISTS, type PropertyList } from '../schema/property-schema.ts'
import { environmentSchema } from '../schema/shared-shape.ts'
import { type FilledSetting, isAboutUnset, readFilled } from '../variables/read-filled.ts'
import { type Loading, once } from './loading.ts'
import { type Declared, readProperty } from './read-property.ts'

export interface ReadTarget extends FilledSetting<TargetSpec> {
  files: string[]
  models: string[]
}

/** The settings that the suite gives as defaults, or a case for itself. */
export interface Level {
  entry: Entry<JsonObject>
  target?: ReadTarget
  environment?: FilledSetting<Environment>
  gateway?: FilledSetting<GatewaySpec | false>
  tools?: Record<string, ToolSpec>
  sampling?: Partial<SamplingPolicy>
  hooks: Hooks
  hookFiles: string[]
  properties: Declared[]
}

type Fields = Partial<Record<PropertyList, unknown[]>> &
  Hooks & { tools?: Level['tools']; sampling_policy?: Level['sampling'] }

export async function readLevel(entry: Entry<JsonObject>, fields: Fields, loading: Loading): Promise<Level> {
  const filled = <Schema extends z.ZodType>(key: string, schema: Schema): FilledSetting<z.output<Schema>> | undefined =>
    entry.value[key] === undefined ? undefined : readFilled(schema, entry, key, loading)

  const target = filled('target', targetSchema)
  const hooks = { setup: fields.setup, teardown: fields.teardown }
  const inspectedHooks = fields.setup || fields.teardown ? inspectHooks(hooks, loading.view.dir) : undefined
  if (inspectedHooks) loading.diagnostics.addIssues(entry, inspectedHooks.issues)
  if (fields.tools) refuseReservedNames(entry, ['tools'], loading)

  return {
    entry,
    target: target && inspected(target, entryAt(entry, 'target'), loading),
    environment: filled('environment', environmentSchema),
    gateway: filled('gateway', gatewaySchema),
    tools: fields.tools,
    sampling: fields.sampling_policy,
    hooks,
    hookFiles: inspectedHooks?.files ?? [],
    properties: PROPERTY_LISTS.some((list) => fields[list]) ? await readProperties(entry, fields, loading) : [],
  }
}

/** zod would silently drop this name from a mapping. */
export function refuseReservedNames(entry: Entry, keys: string[], { diagnostics }: Pick<Loading, 'diagnostics'>): void {
  for (const key of keys) {
    if (!Object.hasOwn(Object(entryAt(entry, key).value), '__proto__')) continue
    diagnostics.add(entry.placeOf([key, '__proto__']), 'The name `__proto__` is reserved.', 'Choose another name.')
  }
}

function inspected(target: FilledSetting<TargetSpec>, entry: Entry, loading: Loading): ReadTarget {
  const { value: spec, unset } = target
  if (!spec) return { unset, files: [], models: [] }
  // Cases that write the same target share one object, and so one pool of processes.
  const { issues, ...found } = once(loading, ['target', spec], () => ({
    value: spec,
    ...inspectTarget(spec, loading.view),
  }))
  loading.diagnostics.addIssues(
    entry,
    issues.filter((issue) => !isAboutUnset(issue, unset)),
  )
  return { ...found, unset }
}

async function readProperties(entry: Entry, fields: Fields, loading: Loading): Promise<Declared[]> {
  const properties: Declared[] = []
  for (const list of PROPERTY_LISTS) {
    for (const index of fields[list]?.keys() ?? []) {
      const declared = await readProperty(entryAt(entry, list, index), list, loading)
      const twin = declared.id !== undefined && properties.find(({ id }) => id === declared.id)
      if (twin) {
        const message = `The property ${code(twin.id!)} is already defined on line ${twin.entry.placeOf(['id']).line}.`
        loading.diagnostics.add(declared.entry.placeOf(['id']), message, 'Give each property its own id.')
      } else properties.push(declared)
    }
  }
  return properties
}
