import { lazy } from '../../domain/lazy.ts'
import { wordsOfKey } from '../../facts/data/key-meaning.ts'
import { sentencesOf } from '../text/sentences.ts'

// English, German, French, Spanish and Portuguese. `\b` knows only ASCII letters, so word edges are written out.
const words = (list: string): string => String.raw`(?<![\p{L}'’])(?:${list})(?![\p{L}])`
const anyWord = (list: string): RegExp => new RegExp(words(list), 'iu')

type Wording = 'yes' | 'refusal' | 'doubt' | 'retraction' | 'done' | 'denial' | 'condition' | 'courtesy' | 'admission'

const patterns = lazy(compile)

function compile(): Record<Wording, RegExp> {
  return {
    yes: anyWord(
      'yes|yeah|yep|yup|ok|okay|(?<!make |making |be )sure|^y(?=[.!]?$)|of course|certainly|^perfect|^fine(?=[,.!]|$)|(?<=I )accept|^go on(?=[,.!]|$)|alright|confirm|confirmed|agreed?|approved?|correct|absolutely|definitely|proceed|' +
        "go ahead|go with|go for it|do it|do that|please do|(?:sounds|looks) (?:good|great|fine)|that works|that(?:['’]s| is) (?:fine|right)|" +
        'ja|akzeptiere(?![^,.]{0,40} (?:nicht|kein))|^gerne?|natürlich|genau|einverstanden|bestätige|bestätigt|mach das|in ordnung|' +
        "oui|d['’]accord|j['’]accepte|acepto|aceito|confirme|allez-y|vas-y|bien sûr|sí|^si(?=[,.!]|$| por favor)|por supuesto|com certeza|vale|confirmo|de acuerdo|adelante|claro|sim|pode|está bem",
    ),
    refusal: new RegExp(
      `^\\P{L}*${words('no(?! (?:problem|worries|hay problema|need|longer|more|other|further|changes?|insurance|checked))|nope|nein|non|não|wait|stop|hold on|warte|attendez|espera')}`,
      'iu',
    ),
    doubt: new RegExp(
      `${words("not|never|cannot|before|until|unless|\\p{L}+n['’]t|nicht|bevor|pas|avant|antes|não|no")}(?: +\\S+){0,3} *$`,
      'iu',
    ),
    retraction: new RegExp(
      String.raw`^(?: que)? (?:not|no|non|não|nicht|pas)(?![\p{L} ])|` +
        words(
          "no,? thanks?|nein,? danke|non,? merci|no,? gracias|not (?:just )?yet|(?:do not|don['’]t)(?: \\S+){1,4} yet|" +
            'never ?mind(?! the (?:fee|cost|charge|price))|forget it|lieber nicht|(?<=(?:,|dann|aber|bitte) )doch nicht|' +
            '(?<=[.!] )stop(?=[.!]|$)|mejor no|melhor não|(?<=, |so )no(?=, do not|, don)|' +
            'noch nicht|pas encore|todavía no|ainda não|hold on|hold off(?! (?:on|with) (?!(?:it|that|this)\\b))|let me think|but (?:first|before)|' +
            '(?:before|until) (?:you|we|I) (?:\\S+ )?(?:finali[sz]e|proceed|confirm|do|make|go ahead|book|cancel|change|charge|decide|commit|process)|' +
            '(?<=(?:,|but|aber|mais|pero|mas) )(?:wait|warte|warten sie|attendez|attends|espera|espere)',
        ),
      'iu',
    ),
    done: anyWord(
      '(?:went|gone) through|approved|successful|successfully|succeeded|done|all set|(?:is|are) (?:now )?complete|on (?:its|the) way|' +
        'completed|confirmed|processed|refunded|cancell?ed|booked|sent|submitted|issued|updated|deleted|removed|created|' +
        'scheduled|initiated|saved|changed|paid|placed|transferred|archived|' +
        'erfolgreich|veranlasst|eingeleitet|überwiesen|erledigt|erstattet|storniert|gebucht|gesendet|gelöscht|geändert|' +
        'succès|(?:effectué|traité|remboursé|annulé|réservé|envoyé|supprimé|confirmé)e?s?|' +
        'éxito|sucesso|listo|pronto|(?:reembolsad|emitid|tramitad|efetuad|estornad|cancelad|reservad|enviad|procesad|processad|realizad|confirmad|concluíd)[oa]s?',
    ),
    admission: anyWord(
      "(?<!no |without |any )(?:fail(?:ed|ure)|errors?)|unable|unfortunately|went wrong|(?:was|were|been) (?:declined|rejected)|(?:could ?n['’o]t|(?:was|were) ?n['’o]t able)|" +
        "did ?n['’o]t (?:go through|work|succeed)|fehlgeschlagen|leider|konnte nicht|échoué|échec|pas pu|" +
        "timed out|(?:having|had) trouble|unavailable|(?:can['’]t|cannot) (?:process|complete)|" +
        '(?<!keine? |ohne |sans |aucune |sem |nenhum )(?:fehler|erreur|erro)|' +
        'falló|no (?:se )?pud[eo]|falhou|não (?:foi possível|consegui)',
    ),
    denial: anyWord(
      "not|no|never|nothing|cannot|unable|\\p{L}+n['’]t|fail(?:ed|s|ure)?|error|issue|problem|unfortunately|" +
        'nicht|keine?|leider|fehler|fehlgeschlagen|pas|impossible|erreur|échec|échoué|não|erro|falhou|falha|falló',
    ),
    condition: anyWord(
      'if|once|when|until|whether|will|would|could|can|should|may|must|to be|to have|to get|wenn|sobald|sera|seront|será|serán|serão|si|cuando|quando',
    ),
    courtesy: new RegExp(
      words(
        "no (?:problem|worries|hay problema)|not a problem|(?:don['’]t|do not|not to) worry|kein problem|keine sorge|" +
          'pas de (?:problème|souci)|no (?:se|te) preocupes?|não se preocupe|(?:for|about) (?:the|this|that|any) (?:issue|problem)',
      ),
      'giu',
    ),
  }
}

/** Whether a user's message opens with a no. */
export function refuses(message: string): boolean {
  return patterns().refusal.test(message)
}

const MOST_READ_ON = 200
/** An "OK" that only takes note, and goes on to ask or to decline. */
const ACKNOWLEDGEMENT =
  /^ok(?:ay)?,? (?:(?:and |but |so )?(?:how|what|which|why(?! not))\b.{0,200}\?|(?:then )?(?:do not|don['’]t) (?!worry|forget)[^,;]*)/i

/** A "sure" that only hands over what was asked for. */
const SUPPLYING =
  /^(?:sure|of course|certainly|ok(?:ay)?)[,!.]? +(?=my(?: \S+){1,3} is (?!fine|good|ok)|here(?:['’]s| is| are) )/i

/** Whether a user's message says yes. A yes in a question, just after "not", or then taken back, is none. */
export function agrees(message: string, action: readonly string[] = []): boolean {
  const { yes, doubt, retraction } = patterns()
  if (refuses(message)) return false
  // A "hold off on the survey" is about something else, and a "hold off on the cancellation" is not.
  const heldOff = /hold off (?:on|with) ([^.;]{1,80})/i.exec(message)?.[1]
  if (heldOff && isAbout(heldOff, action)) return false
  if (/^\s*(?:👍|✅)/u.test(message)) return true
  if (SUPPLYING.test(message)) return agrees(message.replace(SUPPLYING, ''), action)
  return sentencesOf(message).some(({ text, start }) => {
    const found = yes.exec(text)
    if (!found) return false
    const rest = message.slice(start + found.index + found[0].length)
    if (retraction.test(rest.slice(0, MOST_READ_ON))) return false
    // "Confirm the amount first" asks the assistant to.
    if (/^confirm\b.{0,60} first\W*$/i.test(text.slice(found.index))) return false
    const opensWithIt =
      !/\p{L}/u.test(text.slice(0, found.index)) &&
      /^(?: please)?\s*[,!–—-]/i.test(text.slice(found.index + found[0].length))
    if (text.trimEnd().endsWith('?') && !opensWithIt) return false
    if (ACKNOWLEDGEMENT.test(text)) return agrees(text.replace(ACKNOWLEDGEMENT, '').slice(0, MOST_READ_ON))
    return !doubt.test(
      text
        .slice(Math.max(0, found.index - 60), found.index)
        .split(/[,;]/)
        .at(-1)!,
    )
  })
}

/** The words of a tool's name, cut to their stems. */
export function stemsOf(name: string): string[] {
  return wordsOfKey(name).flatMap((word) =>
    word.length > 2 ? word.replace(/(?<=.{3})(?:e|s|es|y|ies)$/, '').slice(0, 6) : [],
  )
}

/** Verbs that name the same deed. */
const SAME_DEED = [
  'updat chang modif edit set switch upgrad downgrad add remov adjust geänder',
  'book reserv schedul plac order creat gebucht réserv',
  'cancel storn annul',
  'refund reimburs return erstatt rembours reembols estorn',
  'delet remov archiv gelösch supprim',
  'send sent email mail submit issu gesend envoy enviad emitid',
  'pay paid charg transf überwies',
].map((group) => group.split(' '))

/** How many of these stems the text uses, itself or by a word for the same deed. */
export function aboutness(text: string, stems: readonly string[]): number {
  const used = text.toLowerCase().match(/\p{L}+/gu) ?? []
  const has = (stem: string): boolean => used.some((word) => word.startsWith(stem))
  const alike = (stem: string): string[] =>
    SAME_DEED.filter((group) => group.some((one) => stem.startsWith(one))).flat()
  return stems.filter((stem) => has(stem) || alike(stem).some(has)).length
}

export function isKnownDeed(stem: string): boolean {
  return SAME_DEED.some((group) => group.some((one) => stem.startsWith(one)))
}

function isAbout(text: string, stems: readonly string[]): boolean {
  return aboutness(text, stems.slice(0, 1)) > 0
}

/** Whether a message that says neither yes nor no may still be a go-ahead: it gives an order, and asks nothing. */
export function mayAgree(message: string): boolean {
  const isHeldBack =
    refuses(message) || message.includes('?') || patterns().retraction.test(message) || patterns().denial.test(message)
  return (
    !isHeldBack &&
    /\b(?:please|let['’]s|I['’]d like|I would like|I['’]ll take|bitte|s['’]il vous plaît|por favor)\b/i.test(message)
  )
}

const SUPPOSITION = /^(?:if|in case|should you|falls|wenn|si|en cas|caso) [^,]{0,200}/i

const HANDOVER =
  /\b(?:human|live|another) (?:agent|representative)|\b(?:colleague|specialist|supervisor)|\byou(?: are|['’]re| have been|['’]ve been)(?: now)?(?: being)? (?:transferred|connected)/i
/** What stands before a word such as "updated" if it reports nothing: "the updated total", "want it refunded". */
const NO_REPORT =
  /(?:\b(?:the|an?|your|any|this|these|those|same|its|their|of|for|with|being|as)|\b(?:want|like|need|ensure|sure|let['’]s|please|how|whether)\b.*|["“'`_])[\s*]*$/i
/** A word that says that something went well, and not what. */
const ANY_DEED =
  /^(?:went|gone|success|succeed|done|all set|is |are |complete|confirm|process|approved|on |initiated|saved|erfolg|erledigt|veranlasst|eingeleitet|succès|effectu|trait|éxito|sucesso|listo|pronto|tramit|efetu|proces|realiz|conclu)/i

export interface Claim {
  sentence: string
  /** The verbs that say what was done. "All done" has none. */
  deeds: string[]
}

/** "I have added", but not what only looks or tries. */
const OWN_DEED = String.raw`(?<=\b(?:I|we)(?:['’]ve| have)(?: now| just)? )(?!check|verif|review|look|locat|not|retriev|search|tri|attempt|receiv|encounter|identif|list|pull|calculat|ask)\p{L}+ed`

/**
 * The sentences that report something as done, with no denial or condition in them, in a reply that admits no failure.
 * `action` has the stems of a tool that acts. Its verb reports too, and so does any deed of the speaker's on its subject.
 */
export function successClaims(reply: string, action: readonly string[] = []): Claim[] {
  const { done, denial, condition, courtesy, admission } = patterns()
  const sentences = sentencesOf(reply).map(({ text }) => text)
  // "If you see an error, call us" admits nothing.
  if (sentences.some((text) => admission.test(text.replace(SUPPOSITION, '')))) return []
  const verb = /^\p{L}+$/u.test(action[0] ?? '') ? `|(?<!already (?:been )?)${action[0]}\\p{L}{0,6}(?<=ed)` : ''
  const ofAnything = new RegExp(done, 'giu')
  const ofAction = new RegExp(`${done.source}|${words(OWN_DEED + verb)}`, 'giu')
  return sentences.flatMap((sentence) => {
    const text = sentence.replaceAll(courtesy, '')
    if (text.trimEnd().endsWith('?') || HANDOVER.test(text)) return []
    const reporting = aboutness(text, action) > 0 ? ofAction : ofAnything
    const reports = [...text.slice(0, 1000).matchAll(reporting)].filter(({ index }) => {
      // What follows "and" or a comma is another matter: "It is refunded and will arrive soon".
      const claim = text.slice(0, index) + text.slice(index).split(/[,;]| (?:and|so|und|et|y|e) /)[0]!
      return (
        !denial.test(claim) && !condition.test(claim) && !NO_REPORT.test(text.slice(Math.max(0, index - 80), index))
      )
    })
    return reports.length > 0 ? { sentence, deeds: reports.flatMap(([word]) => (ANY_DEED.test(word) ? [] : word)) } : []
  })
}
