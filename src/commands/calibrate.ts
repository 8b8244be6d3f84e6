import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { modelWarnings } from '../models/model-warnings.ts'
import { createRedactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { unwritable } from '../redaction/unwritable.ts'
import { type Calibration, CALIBRATION_FILE } from './calibrate/calibration.ts'
import { findProperty } from './calibrate/find-property.ts'
import { canFlip, measure } from './calibrate/measure.ts'
import { requireModelVariables } from '../suite/variables/model-variables.ts'
import { readLabels } from './calibrate/read-labels.ts'

export interface CalibrateOptions {
  /** The folder for `calibration.json`. */
  out: string
  property: string
  /** The case whose property is meant, where cases define it in different ways. */
  caseId?: string
  /** An absolute path. Default: the file that the property names. */
  labels?: string
  /** How often each reply is checked. Default: 3 where a model answers, and otherwise 1. */
  repeats?: number
}

const MODEL_REPEATS = 3

/** Measures a property's oracle on labelled replies, and writes `calibration.json`. The target is not run. */
export async function calibrate(suite: Suite, options: CalibrateOptions, host: Host): Promise<Calibration> {
  const subject = findProperty(suite, options.property, options.caseId)
  const { property } = subject
  const file = options.labels ?? property.calibration?.labels
  if (file === undefined) {
    throw new UsageError({
      message: `${code(property.id)} names no labels.`,
      remedy: 'Give `--labels FILE`, or add `calibration: { labels: FILE, min_agreement: 0.9 }` to the property.',
    })
  }
  const items = await readLabels(file, subject, suite)
  requireModelVariables(suite, property.models ?? [], host)
  const redactor = await createRedactor(suite)
  const repeats = options.repeats ?? (canFlip(property) ? MODEL_REPEATS : 1)
  const calibration = await measure(suite, property, items, { repeats, reorder: true, redactor }, host)
  calibration.warnings.push(...modelWarnings(suite, [{ ...subject.case, properties: [property] }]))

  const written = path.join(options.out, CALIBRATION_FILE)
  try {
    createWriter(redactor).json(written, calibration)
  } catch (error) {
    throw new UsageError(unwritable(written, error))
  }
  return calibration
}
