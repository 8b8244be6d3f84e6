import { lazy } from '../../domain/lazy.ts'
import { type Language, LANGUAGES } from '../text/language.ts'
import { numbered, wordList } from '../text/word-list.ts'

const FROM_ZERO: Record<Language, string> = {
  en: `zero|nought|naught one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen`,
  de: `null eins|ein|eine|einen|einem|einer|eines zwei|zwo drei vier funf|fuenf sechs sieben acht neun zehn elf
    zwolf|zwoelf dreizehn vierzehn funfzehn|fuenfzehn sechzehn siebzehn achtzehn neunzehn`,
  fr: 'zero un|une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize',
  es: `cero uno|un|una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis
    diecisiete dieciocho diecinueve veinte veintiuno|veintiun|veintiuna veintidos veintitres veinticuatro veinticinco
    veintiseis veintisiete veintiocho veintinueve`,
  pt: `zero um|uma dois|duas tres quatro cinco seis sete oito nove dez onze doze treze catorze|quatorze quinze
    dezesseis|dezasseis dezessete|dezassete dezoito dezenove|dezanove`,
}

const FROM_TWENTY: Record<Language, string> = {
  en: 'twenty thirty forty fifty sixty seventy eighty ninety',
  de: 'zwanzig dreissig vierzig funfzig|fuenfzig sechzig siebzig achtzig neunzig',
  fr: 'vingt|vingts trente quarante cinquante soixante septante huitante|octante nonante',
  es: 'veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa',
  pt: 'vinte trinta quarenta cinquenta sessenta setenta oitenta noventa',
}

const FROM_HUNDRED: Partial<Record<Language, string>> = {
  es: `cien|ciento doscientos|doscientas trescientos|trescientas cuatrocientos|cuatrocientas quinientos|quinientas
    seiscientos|seiscientas setecientos|setecientas ochocientos|ochocientas novecientos|novecientas`,
  pt: `cem|cento duzentos|duzentas trezentos|trezentas quatrocentos|quatrocentas quinhentos|quinhentas
    seiscentos|seiscentas setecentos|setecentas oitocentos|oitocentas novecentos|novecentas`,
}

/** A billion is 10⁹ in English and Brazilian Portuguese, and 10¹² in the others. */
const SCALES: Record<Language, Record<string, number>> = {
  en: {
    'dozen|dozens': 12,
    hundred: 100,
    thousand: 1e3,
    'lakh|lakhs': 1e5,
    'million|millions|mn|mln': 1e6,
    'crore|crores': 1e7,
    'billion|billions|bn|bln': 1e9,
    'trillion|trillions|tn|tln|trn': 1e12,
  },
  de: {
    dutzend: 12,
    hundert: 100,
    'tausend|tsd': 1e3,
    'million|millionen|mio': 1e6,
    'milliarde|milliarden|mrd': 1e9,
    'billion|billionen': 1e12,
  },
  fr: {
    'douzaine|douzaines': 12,
    'cent|cents': 100,
    mille: 1e3,
    'million|millions': 1e6,
    'milliard|milliards|mds': 1e9,
    'billion|billions': 1e12,
  },
  es: { 'docena|docenas': 12, mil: 1e3, 'millon|millones': 1e6, 'millardo|millardos': 1e9, 'billon|billones': 1e12 },
  pt: {
    'duzia|duzias': 12,
    mil: 1e3,
    'milhao|milhoes': 1e6,
    'bilhao|bilhoes': 1e9,
    'trilhao|trilhoes|biliao|bilioes': 1e12,
  },
}

/** Numbers in one language that are everyday words in another. They count only in a text of their own language. */
const isFalseFriend = wordList(
  'once dos elf null cent cents seize sept tres doze quince um un una uno ten mil mille dez',
)

export interface NumberWord {
  value: number
  /** It multiplies what stands before it. */
  isScale: boolean
}

const numberWords = lazy(() => {
  const words = new Map<string, Map<Language, NumberWord>>()
  for (const language of LANGUAGES) {
    const add = (word: string, meaning: NumberWord): void => {
      words.set(word, (words.get(word) ?? new Map<Language, NumberWord>()).set(language, meaning))
    }
    const hundreds = FROM_HUNDRED[language]
    const terms = [
      ...numbered(FROM_ZERO[language], 0),
      ...numbered(FROM_TWENTY[language], 20, 10),
      ...(hundreds ? numbered(hundreds, 100, 100) : []),
    ]
    for (const [word, value] of terms) add(word, { value, isScale: false })
    for (const [spellings, value] of Object.entries(SCALES[language])) {
      for (const word of spellings.split('|')) add(word, { value, isScale: true })
    }
  }
  return words
})

export function languagesOfNumber(word: string): Iterable<Language> | undefined {
  return numberWords().get(word)?.keys()
}

export function numberWord(word: string, language: Language): NumberWord | undefined {
  const meanings = numberWords().get(word)
  if (!meanings) return germanCompound(word)
  return meanings.get(language) ?? (isFalseFriend(word) ? undefined : meanings.values().next().value)
}

const COMPOUND =
  /^(?:ein|zwei|drei|vier|fue?nf|sech|sieb|acht|neun|zehn|elf|zwoe?lf|zwanzig|hundert|tausend|anderthalb)/

function germanCompound(word: string): NumberWord | undefined {
  const value = word.length > 8 && COMPOUND.test(word) ? germanValue(word) : undefined
  return value === undefined ? undefined : { value, isScale: false }
}

/** "zweihundertsechsundfünfzig": split at the largest scale, and read the two sides. */
export function germanValue(word: string): number | undefined {
  const simple = numberWords().get(word)?.get('de')
  if (simple) return simple.value
  if (word === 'anderthalb' || word === 'einundhalb') return 1.5
  if (word === 'dreiviertel') return 0.75
  const whole = /^(.+?)(?:und)?einhalb$/.exec(word)?.[1]
  if (whole) return plus(germanValue(whole), 0.5)
  for (const [name, scale] of [['tausend', 1000] as const, ['hundert', 100] as const]) {
    const at = word.indexOf(name)
    if (at === -1) continue
    const times = at === 0 ? 1 : germanValue(word.slice(0, at))
    const rest = word.slice(at + name.length).replace(/^und/, '')
    return times === undefined ? undefined : plus(rest ? germanValue(rest) : 0, times * scale)
  }
  const [, units, tens] = /^(.+?)und(.+ig)$/.exec(word) ?? []
  return units && tens ? plus(germanValue(units), germanValue(tens)) : undefined
}

function plus(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? undefined : a + b
}
