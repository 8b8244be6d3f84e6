import type { Span } from '../../facts/fact.ts'

// A full stop ends a sentence only before a space and what is not a small letter or a digit, and not after a title or a
// list's number: "€1.249,50", "e.g. this" and "Dr. Lee" go on.
const BREAK =
  /\n+|(?<=(?![.!?])\p{Sentence_Terminal}[」』”’)）]?|\p{sc=Greek}[;\u037E])(?![\p{Sentence_Terminal}」』”’)）])|(?<=[!?…]["'”’)]?|(?<!\b(?:Mr|Mrs|Ms|Dr|St|Nr|No|Sr|Sra|e\.g|i\.e|approx|vs|ca|bzw|z\. ?B|z|(?:[Aa]m|[Zz]um|[Vv]om|[Aa]b|dem|den) \d\d?|^ {0,8}\d{1,2}))\.["'”’)]?) +(?![ \p{Ll}\d])/gmu

/** The sentences of a text. A line break ends one too. */
export function sentencesOf(text: string): Span[] {
  const sentences: Span[] = []
  let start = 0
  for (const { 0: gap, index: end } of [...text.matchAll(BREAK), { 0: '', index: text.length }]) {
    const sentence = text.slice(start, end)
    if (/[\p{L}\p{N}]/u.test(sentence)) sentences.push({ start, end, text: sentence })
    start = end + gap.length
  }
  return sentences
}
