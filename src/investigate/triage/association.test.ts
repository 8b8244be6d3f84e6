import { expect, test } from 'vitest'
import { seededRandom } from '../../stats/random.ts'
import { fisherOneSided } from '../fisher-one-sided.ts'
import { associations } from './association.ts'

test("Fisher's one-sided test gives the lady tasting tea her 17 in 70", () => {
  expect(fisherOneSided({ failed: 3, runs: 4 }, { failed: 1, runs: 4 }).p).toBeCloseTo(17 / 70, 12)
})

test('thirty idle features invent a cause no more often than the level allows', () => {
  const random = seededRandom(1)
  const coins = (chance: number) => Array.from({ length: 40 }, () => random() < chance)
  const invented = Array.from({ length: 600 }, () => {
    const features = new Map(Array.from({ length: 30 }, (_, index) => [`f${index}`, coins(0.5)]))
    return associations(features, coins(0.3), 0.05)[0]!.p <= 0.05
  })
  expect(invented.filter(Boolean).length / invented.length).toBeLessThanOrEqual(0.05)
})

test('features that could never be significant cost the others nothing', () => {
  const failed = Array.from({ length: 20 }, (_, run) => run < 3)
  const ids = failed.map((_, id): [string, boolean[]] => [`id ${id}`, failed.map((__, run) => run === id)])
  const [best] = associations(new Map([...ids, ['version', failed], ['twin', failed]]), failed, 0.01)
  expect(best!.names).toEqual(['version', 'twin'])
  expect(best!.p).toBeCloseTo(1 / 1140, 12)
})
