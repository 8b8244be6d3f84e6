import type { Token } from '../text/tokenize.ts'
import { isCalendarWord } from '../words/calendar-words.ts'
import { currencySigns } from '../words/currencies.ts'
import { languagesOfNumber, numberWord } from '../words/number-words.ts'
import { denominatorWord, ordinalWord } from '../words/ordinal-words.ts'
import { mayStartDurationWord } from './read-duration-word.ts'
import { impliedValues } from './read-implied.ts'
import { namedTimes } from './read-time.ts'

const OTHER_STARTS = /^(?:[-+.(¼-¾⅐-⅞]|an?|minus|negative)$/
const MOST_REMEMBERED = 50_000

const answers = new Map<string, boolean>()

/** Nine words in ten start no fact, and one look-up spares them all the readers. */
export function mayStartFact({ type, word }: Token): boolean {
  if (type === 'digits' || type === 'link') return type === 'digits'
  let answer = answers.get(word)
  if (answer === undefined) {
    answer =
      OTHER_STARTS.test(word) ||
      isCalendarWord(word) ||
      [languagesOfNumber(word), numberWord(word, 'de'), ordinalWord(word), denominatorWord(word)].some(Boolean) ||
      currencySigns.mayStartWith(word) ||
      namedTimes.mayStartWith(word) ||
      mayStartDurationWord(word) ||
      impliedValues.mayStartWith(word)
    if (answers.size >= MOST_REMEMBERED) answers.clear()
    answers.set(word, answer)
  }
  return answer
}
