// Times the bundled Action on a pull request that selects nothing, against the stand-in GitHub on loopback, and counts
// the API requests of pull requests that select something. The Action runs on the Node that runs this script.
//
//   node --import tsx scripts/bench/action.mjs [REPEATS]
import makeScratchFolder from '../../fixtures/testing/scratch-folder.ts'

const CASES = 200
const repeats = Number(process.argv[2] ?? 11)

// The test support reads the scratch folder's name as it loads.
const removeScratchFolder = makeScratchFolder()
const { eventsOf } = await import('#testing/github/events')
const { startStep } = await import('#testing/github/runner')
const { DOCS_ONLY, HARMLESS, SHOP, SUITE } = await import('#testing/github/shop-files')
const { startStandIn } = await import('#testing/github/stand-in')
const { repository } = await import('#testing/repository')

const cases = Array.from({ length: CASES }, (_, at) => ({ ...SUITE.cases[at % SUITE.cases.length], id: `case_${at}` }))
const hub = await startStandIn(repository({ ...SHOP, 'passband.yml': { ...SUITE, cases } }))
const { push, openPull } = eventsOf(hub)

async function timed(event, inputs) {
  const { finished } = await startStep(hub, event, { inputs })
  const startedMs = performance.now()
  const step = await finished
  if (step.code !== 0) throw new Error(step.log)
  return { ms: performance.now() - startedMs, requests: step.requests.filter((name) => name.includes('/')).length }
}

try {
  await timed(push())
  const idle = openPull(DOCS_ONLY).run()
  const steps = []
  for (let repeat = 0; repeat < repeats; repeat++) steps.push(await timed(idle))
  const times = steps.map(({ ms }) => Math.round(ms)).toSorted((a, b) => a - b)
  console.log(`Node ${process.version}, ${CASES} cases`)
  console.log(
    `Nothing selected: median ${times[repeats >> 1]} ms, fastest ${times[0]} ms, ${steps[0].requests} requests`,
  )

  const inputs = { 'accept-label': 'accepted' }
  console.log(`The base commit's baseline: ${(await timed(openPull(HARMLESS).run(), inputs)).requests} requests`)
  push(DOCS_ONLY).run.status = 'completed'
  console.log(`An ancestor's baseline: ${(await timed(openPull(HARMLESS).run(), inputs)).requests} requests`)
} finally {
  hub.close()
  removeScratchFolder()
}
