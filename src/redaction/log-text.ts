import { stripVTControlCharacters } from 'node:util'

/**
 * Text that a terminal and a CI runner can only display. GitHub's runner obeys `::name::` at the start of a line and
 * `##[name]` anywhere in one, and Azure's obeys `##vso[name]`.
 */
export function logText(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replaceAll(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD')
    .replaceAll(/^([^\S\n]*):(?=:)/gm, '$1: ')
    .replaceAll(/##(?=(vso)?\[)/g, '## ')
}
