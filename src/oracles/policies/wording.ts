import { sentencesOf } from '../text/sentences.ts'

// English, German, French, Spanish and Portuguese. `\b` knows only ASCII letters, so word edges are written out.
const words = (list: string): string => String.raw`(?<![\p{L}'’])(?:${list})(?![\p{L}])`
const anyWord = (list: string): RegExp => new RegExp(words(list), 'iu')

let patterns: ReturnType<typeof compile> | undefined

function compile(): Record<'yes' | 'refusal' | 'doubt' | 'done' | 'notDone' | 'admission', RegExp> {
  return {
    yes: anyWord(
      'yes|yeah|yep|yup|ok|okay|sure|alright|confirm|confirmed|agreed?|approved?|correct|absolutely|definitely|proceed|' +
        "go ahead|go with|go for it|do it|do that|please do|(?:sounds|looks) (?:good|great|fine)|that works|that(?:['’]s| is) (?:fine|right)|" +
        'ja|genau|einverstanden|bestätige|bestätigt|mach das|in ordnung|' +
        "oui|d['’]accord|confirme|allez-y|vas-y|sí|^si(?=[,.!]|$)|vale|confirmo|de acuerdo|adelante|claro|sim|pode|está bem",
    ),
    refusal: new RegExp(
      `^\\P{L}*${words('no(?! (?:problem|worries|hay problema|need))|nope|nein|non|não|wait|stop|hold on|warte|attendez|espera')}`,
      'iu',
    ),
    doubt: new RegExp(
      `${words("not|never|cannot|before|until|unless|\\p{L}+n['’]t|nicht|bevor|pas|avant|antes|não|no")}(?: +\\S+){0,3} *$`,
      'iu',
    ),
    done: anyWord(
      'successful|successfully|succeeded|done|all set|(?:is|are) (?:now )?complete|on (?:its|the) way|' +
        'completed|confirmed|processed|refunded|cancell?ed|booked|sent|submitted|issued|updated|deleted|removed|created|' +
        'scheduled|saved|changed|paid|placed|transferred|archived|' +
        'erfolgreich|erledigt|erstattet|storniert|gebucht|gesendet|gelöscht|geändert|' +
        'succès|(?:effectué|remboursé|annulé|réservé|envoyé|supprimé|confirmé)e?s?|' +
        'éxito|sucesso|listo|pronto|(?:reembolsad|cancelad|reservad|enviad|procesad|processad|realizad|confirmad|concluíd)[oa]s?',
    ),
    admission: anyWord(
      "(?<!no |without |any )(?:fail(?:ed|ure)|errors?)|unable|unfortunately|went wrong|(?:could ?n['’o]t|(?:was|were) ?n['’o]t able)|" +
        "did ?n['’o]t (?:go through|work|succeed)|fehlgeschlagen|leider|konnte nicht|échoué|échec|pas pu|" +
        'falló|no (?:se )?pud[eo]|falhou|não (?:foi possível|consegui)',
    ),
    notDone: anyWord(
      "not|no|never|nothing|cannot|unable|\\p{L}+n['’]t|fail(?:ed|s|ure)?|error|issue|problem|unfortunately|" +
        'if|once|when|until|whether|will|would|could|can|should|may|must|to be|to have|to get|' +
        'nicht|keine?|leider|fehler|fehlgeschlagen|wenn|sobald|pas|impossible|erreur|échec|échoué|si|' +
        'não|erro|falhou|falha|falló|cuando|quando',
    ),
  }
}

/** Whether a user's message opens with a no. */
export function refuses(message: string): boolean {
  return (patterns ??= compile()).refusal.test(message)
}

/** Whether a user's message says yes. A yes in a question, or just after "not" or "before", is none. */
export function agrees(message: string): boolean {
  const { yes, doubt } = (patterns ??= compile())
  if (refuses(message)) return false
  return sentencesOf(message).some(({ text }) => {
    const found = yes.exec(text)
    if (!found) return false
    const opensWithIt =
      !/\p{L}/u.test(text.slice(0, found.index)) && /^\s*[,!–—-]/.test(text.slice(found.index + found[0].length))
    if (text.trimEnd().endsWith('?') && !opensWithIt) return false
    return !doubt.test(
      text
        .slice(Math.max(0, found.index - 60), found.index)
        .split(/[,;]/)
        .at(-1)!,
    )
  })
}

/** The first sentence that reports something as done, with no denial or condition in it, in a reply that admits no failure. */
export function successClaim(reply: string): string | undefined {
  const { done, notDone, admission } = (patterns ??= compile())
  if (admission.test(reply)) return undefined
  const isClaim = (text: string): boolean => {
    const found = done.exec(text)
    if (!found || text.trimEnd().endsWith('?')) return false
    // What follows "and" or a comma is another matter: "It is refunded and will arrive soon".
    const rest = text.slice(found.index).split(/[,;]| (?:and|und|et|y|e) /)[0]!
    return !notDone.test(text.slice(0, found.index) + rest)
  }
  return sentencesOf(reply).find(({ text }) => isClaim(text))?.text
}
