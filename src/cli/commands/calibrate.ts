import path from 'node:path'
import { Option } from 'commander'
import { defineCommand, wholeNumber } from '../command.ts'
import { shortPath } from '../describe-problems.ts'

interface Flags {
  labels?: string
  starter?: boolean
  repeats?: number
  case?: string
}

export const calibrate = defineCommand<Flags>({
  name: 'calibrate',
  summary: "measure a property's oracle against labelled replies",
  configure: (command) =>
    command
      .argument('<property>', "the property's id")
      .option('--labels <file>', "replies, each labelled pass or fail (default: the property's calibration.labels)")
      .addOption(
        new Option('--starter', 'use the model-labelled starter set, for a check of groundedness').conflicts('labels'),
      )
      .option(
        '--repeats <n>',
        'the checks of each reply (default: 3 where a model answers, else 1)',
        wholeNumber(1, 100),
      )
      .option('--case <id>', 'the case whose property is meant, and whose data the replies share'),
  async run({ args: [property = ''], flags, terminal, out, loadSuite }) {
    const suite = await loadSuite()
    const { calibrate: run } = await import('../../commands/calibrate.ts')
    const { verdictOn } = await import('../../commands/calibrate/calibration.ts')
    const { describeCalibration } = await import('../../commands/calibrate/describe-calibration.ts')
    const { host } = terminal
    let labels = flags.labels === undefined ? undefined : path.resolve(host.cwd, flags.labels)
    if (flags.starter) {
      labels = await (await import('../../commands/calibrate/starter.ts')).writeStarter(out)
      host.info(`The starter set is model-labelled. Copy ${shortPath(labels, host.cwd)}, and add replies of your own.`)
    }
    const calibration = await run(suite, { out, property, labels, caseId: flags.case, repeats: flags.repeats }, host)
    terminal.print(describeCalibration(calibration))
    const verdict = verdictOn(calibration)
    if (verdict === 'block') return 1
    return verdict === 'error' || calibration.errors / calibration.items > suite.gate.max_error_rate ? 3 : 0
  },
})
