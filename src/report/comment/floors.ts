import { plural } from '../../domain/text.ts'
import { type Digest, floorExampleOf } from '../digest.ts'
import { floorCells, floorSentence } from '../words/rates.ts'
import { checkBlock } from './cases.ts'
import { type Detail, someBullets, someRows } from './detail.ts'
import { fold, prose, section } from './markdown.ts'

export function floorsSection({ missedFloors }: Digest, detail: Detail): string {
  return section('Floors missed', [someBullets(missedFloors, detail.rows, (floor) => prose(floorSentence(floor)))])
}

export function floorExamples(digest: Digest, detail: Detail): string {
  const checks = digest.missedFloors.slice(0, detail.examples).flatMap((floor) => floorExampleOf(digest, floor) ?? [])
  return fold(
    'What failed there',
    [...new Set(checks)].map((check) => checkBlock(digest, check, detail)),
  )
}

export function floorsFold({ result }: Digest, detail: Detail): string {
  const met = result.floors.filter((floor) => !floor.missed).toSorted((a, b) => (b.chance ?? 0) - (a.chance ?? 0))
  return fold(
    `${plural(met.length, 'floor')} met, and how often chance alone would miss ${met.length === 1 ? 'it' : 'each'}`,
    [
      someRows(met, detail.rows, ['', 'floor:', 'measured:', 'missed by chance:'], (floor) =>
        floorCells(floor).map((text) => prose(text)),
      ),
    ],
  )
}
