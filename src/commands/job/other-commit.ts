import fs from 'node:fs'
import path from 'node:path'
import { type Checkout, openCheckout } from '../../checkout/checkout.ts'
import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import { asText, canonicalJson, isObject } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import { UsageError } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Environment } from '../../domain/request.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { mapFileInputs } from '../../files/file-inputs.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { commit as shortCommit } from '../../report/words/figures.ts'
import type { Application } from '../../sampling/side.ts'
import { loadSuite } from '../../suite/load-suite.ts'
import { notFromCheckout } from './gaps.ts'

/** The application as it is at another commit, to be run on today's cases. */
export interface OtherCommit {
  /** Null if the commit has no such suite, and undefined if that cannot be told. */
  suite: Suite | null | undefined
  /** Absent if it cannot be run at all. */
  application?: Application
  checkout?: Checkout
  /** Why a case cannot be run there, with the remedy. */
  whyNot(testCase: Case): string | undefined
  /** The case that it has under the same id, or with the same input. */
  twinOf(testCase: Case): Case | undefined
  close(): Promise<void>
}

interface Today {
  suite: Suite
  host: Host
  redactor: Redactor
}

/** Where the commit cannot be trusted to run its own code, or `cases` cannot run there, its suite is still read. */
export async function openOtherCommit(commit: string, cases: readonly Case[], today: Today): Promise<OtherCommit> {
  const { suite, host } = today
  const request = { suite, commit, host, setup: suite.gate.recheck ? suite.gate.recheck.setup : undefined }
  const trusted = cases.every(notFromCheckout) ? undefined : await openCheckout(request)
  const checkout = trusted?.usable ? trusted : await openCheckout({ ...request, readOnly: true })
  const untrusted = trusted?.usable === false ? trusted.why : undefined
  if (!checkout.usable) return unrunnable(undefined, untrusted ?? checkout.why)
  try {
    const other = await readIn(checkout, commit, today)
    if (!trusted?.usable)
      return { ...other, application: undefined, whyNot: (one) => notFromCheckout(one) ?? untrusted }
    return other
  } catch (error) {
    await checkout.close()
    throw error
  }
}

/** The suite of a checkout, as its files are now. */
async function readIn(checkout: Checkout, commit: string, today: Today): Promise<OtherCommit> {
  const file = checkout.at(today.suite.file)
  const close = (): Promise<void> => checkout.close()
  if (!fs.existsSync(file)) return { ...unrunnable(null, `${shortCommit(commit)} has no such suite.`), close }
  try {
    const suite = await loadSuite(file, checkout.host)
    today.redactor.addSecrets(suite.secrets)
    return { ...applicationOf(suite, checkout.host, today.suite), checkout, close }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    const why = `The suite does not load at ${shortCommit(commit)}: ${code(error.problems[0]!.message)}`
    return { ...unrunnable(undefined, why), checkout, close }
  }
}

function unrunnable(suite: null | undefined, why: string): OtherCommit {
  return { suite, whyNot: (one) => notFromCheckout(one) ?? why, twinOf: () => undefined, close: async () => {} }
}

/** Runs today's cases with another suite's target, environment and hooks. */
export function applicationOf(suite: Suite, host: Host, today: Suite): Omit<OtherCommit, 'close'> {
  const byId = new Map(suite.cases.map((one) => [one.id, one]))
  const byHash = new Map(suite.cases.map((one) => [one.hash, one]))
  const tools = Object.assign({}, ...new Set(suite.cases.map((one) => one.tools))) as Case['tools']
  const ownKeys = ({ written }: Case): number =>
    ['target', 'environment', 'setup'].filter((key) => key in written).length
  const plainFirst = suite.cases.toSorted((a, b) => ownKeys(a) - ownKeys(b))
  const twinOf = ({ id, hash }: Case): Case | undefined => byId.get(id) ?? byHash.get(hash)
  const given = new WeakMap<Case, Case>()

  /** A new case is run as the cases that it is most like. */
  function modelOf(testCase: Case): Case | undefined {
    const target = canonicalJson(testCase.target)
    const file = relativePath(today.root, testCase.place.file)
    return (
      twinOf(testCase) ??
      plainFirst.find((one) => canonicalJson(one.target) === target) ??
      ('target' in testCase.written
        ? undefined
        : (plainFirst.find((one) => relativePath(suite.root, one.place.file) === file) ?? plainFirst[0]))
    )
  }

  function caseOf(testCase: Case): Case {
    const model = modelOf(testCase)!
    const isNew = model !== twinOf(testCase)
    const hookOf = (key: 'setup' | 'teardown'): Case['setup'] =>
      (isNew && key in testCase.written ? testCase : model)[key]
    const script = testCase.gateway?.script
    const offered = Object.entries(testCase.tools).flatMap(([name, tool]) => {
      const { description, parameters } = ownValue(model.tools, name) ?? ownValue(tools, name) ?? tool
      return model.target.kind === 'model' && !ownValue(tools, name)
        ? []
        : [[name, { ...tool, description, parameters }] as const]
    })
    return {
      ...testCase,
      target: model.target,
      missing_variables: model.missing_variables,
      environment: model.hash === testCase.hash ? model.environment : withOwnEnvironment(testCase, model, isNew),
      gateway: script ? testCase.gateway : model.gateway && { ...model.gateway, script },
      setup: hookOf('setup'),
      teardown: hookOf('teardown'),
      tools: Object.fromEntries(offered),
      input:
        testCase.input &&
        mapFileInputs(testCase.input, (file) => ({ ...file, $file: path.resolve(today.dir, asText(file.$file)) })),
    }
  }

  function whyNot(testCase: Case): string | undefined {
    const model = modelOf(testCase)
    if (!model) return 'Its target is new.'
    const isReplayed = [testCase, model].some(({ environment }) => (environment.mode ?? 'live') !== 'live')
    if (isReplayed && model.hash !== testCase.hash) return 'Its recording is not the one of that commit.'
    return notFromCheckout(testCase) ?? notFromCheckout(model)
  }

  const remembered = (one: Case): Case => given.get(one) ?? given.set(one, caseOf(one)).get(one)!
  return { suite, application: { suite, host, caseOf: remembered }, twinOf, whyNot }
}

/** What a case says of its own `vars` and `clock` is its data. The model is the application's, unless the case is new. */
function withOwnEnvironment({ written, environment }: Case, model: Case, isNew: boolean): Environment {
  const own = isObject(written.environment) ? written.environment : {}
  const keys = Object.keys(own).filter((key) => isNew || key === 'vars' || key === 'clock') as (keyof Environment)[]
  return { ...model.environment, ...Object.fromEntries(keys.map((key) => [key, environment[key]])) }
}
