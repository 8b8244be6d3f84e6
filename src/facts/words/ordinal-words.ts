import { lazy } from '../../domain/lazy.ts'
import { ownValue } from '../../domain/own-value.ts'
import { numbered } from '../text/word-list.ts'
import { germanValue } from './number-words.ts'

const ordinals = lazy(
  () =>
    new Map([
      ...numbered(
        `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
        fifteenth sixteenth seventeenth eighteenth nineteenth`,
        1,
      ),
      ...numbered('twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth', 20, 10),
      ...numbered(
        'premier|premiere deuxieme troisieme quatrieme cinquieme sixieme septieme huitieme neuvieme dixieme',
        1,
      ),
      ...numbered(
        `primero|primer|primera segundo|segunda tercero|tercer|tercera cuarto|cuarta quinto|quinta sexto|sexta
        septimo|septima octavo|octava noveno|novena decimo|decima`,
        1,
      ),
      ...numbered('primeiro|primeira segundo terceiro|terceira quarto|quarta quinto sexto setimo oitavo nono', 1),
    ]),
)

const GERMAN_IRREGULAR: Record<string, number> = { ers: 1, drit: 3, sieb: 7, ach: 8 }

export function ordinalWord(word: string): number | undefined {
  return ordinals().get(word) ?? germanOrdinal(word)
}

function germanOrdinal(word: string): number | undefined {
  const stem = /^((?:ers|ein|zw|dr|vier|fue?nf|sech|sieb|ach|neun|zehn|elf)[a-z]{0,20}?)te[nmrs]?$/.exec(word)?.[1]
  if (!stem) return undefined
  return ownValue(GERMAN_IRREGULAR, stem) ?? germanValue(stem.replace(/igs$/, 'ig'))
}

const denominators = lazy(
  () =>
    new Map(
      numbered(
        `half|halves|halb|halbe|halben|halbes|halber|demi|demie|demis|medio|media|medios|meio|meia|meios
        third|thirds|drittel|tiers|tercio|tercios|terco|tercos
        quarter|quarters|fourths|viertel|quart|quarts|cuarto|cuartos|quarto|quartos
        fifth|fifths|funftel|cinquieme|cinquiemes|quinto|quintos
        sixth|sixths|sechstel|sixiemes|sextos
        sevenths|siebtel|septiemes|septimos|setimos
        eighth|eighths|achtel|huitiemes|octavos|oitavos
        ninths|neuntel|neuviemes|novenos|nonos
        tenth|tenths|zehntel|dixieme|dixiemes|decimo|decimos`,
        2,
      ),
    ),
)

/** 2 for "half", 3 for "thirds". */
export function denominatorWord(word: string): number | undefined {
  return denominators().get(word)
}
