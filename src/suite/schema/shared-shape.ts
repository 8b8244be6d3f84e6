import * as z from 'zod'
import type { SamplingPolicy } from '../../domain/case.ts'
import { LIMITS } from '../../domain/limits.ts'
import { formatCount } from '../../domain/text.ts'
import { hooksShape, targetSchema } from '../../targets/schema.ts'
import { gatewaySchema, toolsSchema } from '../../world/schema.ts'
import { anyJsonObject } from './names.ts'
import { propertyListsShape } from './property-schema.ts'

export const DEFAULT_SAMPLING: SamplingPolicy = { runs: 2, max_runs: 10, baseline_runs: 20 }

export const runsSchema = z
  .int()
  .min(1)
  .max(LIMITS.runsPerCase, `is over the limit of ${formatCount(LIMITS.runsPerCase)} runs a case`)

const samplingSchema = z.strictObject({
  runs: runsSchema.optional().describe(`The first runs of each case. Default: ${DEFAULT_SAMPLING.runs}.`),
  max_runs: runsSchema
    .optional()
    .describe(`The most runs of a case whose test is still open. Default: ${DEFAULT_SAMPLING.max_runs}.`),
  baseline_runs: runsSchema
    .optional()
    .describe(`The runs of each case that the baseline keeps. Default: ${DEFAULT_SAMPLING.baseline_runs}.`),
})

const clockSchema = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: 'must be a date, or a time with its zone',
})

export const environmentSchema = z.strictObject({
  model: z.string().optional().describe('The model that the target should use.'),
  parameters: anyJsonObject.optional().describe("The model's parameters, such as `temperature`."),
  clock: clockSchema.optional().describe('The time that `world.now()` gives, such as `2026-07-14T09:00:00Z`.'),
  vars: anyJsonObject.optional().describe('Free data for the target.'),
  mode: z
    .enum(['live', 'replay_dependencies', 'replay'])
    .optional()
    .describe('`replay_dependencies` freezes tools, context and clock; `replay` the model too. Default: `live`.'),
  recording: z.string().min(1).optional().describe('The file that is recorded and replayed.'),
})

/** The keys that a suite gives as defaults, and a case for itself. */
export const sharedShape = {
  $schema: z.string().optional().describe('The JSON Schema that an editor checks this file with.'),
  target: targetSchema.optional().describe("What answers the requests. A case's replaces the suite's."),
  environment: environmentSchema
    .optional()
    .describe("Handed to the target. A case's goes over the suite's, key by key."),
  tools: toolsSchema.optional().describe("Simulated tools, by name. A case's go over the suite's, key by key."),
  gateway: gatewaySchema.optional(),
  sampling_policy: samplingSchema.optional().describe("How often a case runs. A case's goes over the suite's."),
  ...propertyListsShape,
  ...hooksShape,
}

const unread = z.unknown().optional()

/** These keys may hold `${NAME}`, so the loader checks them by themselves, once it is filled in. */
export const unfilledShape = { target: unread, environment: unread, gateway: unread }
