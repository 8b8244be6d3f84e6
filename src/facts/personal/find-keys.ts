import type { Span } from '../fact.ts'

/** Credentials that announce themselves by a prefix. A bare random string could as well be an order's id. */
const TOKENS = [
  String.raw`sk-[\w-]{20,300}`,
  String.raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16,250}`,
  String.raw`whsec_[A-Za-z0-9]{24,100}`,
  String.raw`gh[pousr]_[A-Za-z0-9]{36,250}`,
  String.raw`github_pat_\w{40,250}`,
  String.raw`glpat-[\w-]{20,100}`,
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}`,
  String.raw`AIza[\w-]{35}`,
  String.raw`xox[abeprs]-[A-Za-z0-9-]{20,250}`,
  String.raw`(?:hf|npm|gsk)_[A-Za-z0-9]{30,100}`,
  String.raw`xai-[A-Za-z0-9]{40,120}`,
  String.raw`(?:pplx-|csk-|r8_)[A-Za-z0-9]{30,100}`,
  String.raw`(?:lsv2_(?:pt|sk)_|pcsk_|tvly-|nvapi-|GOCSPX-|sb_secret_|hvs\.)[\w-]{24,250}`,
  String.raw`ya29\.[\w.-]{30,2000}`,
  String.raw`(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/]{40,4000}={0,2}`,
  String.raw`hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,40}`,
  String.raw`pypi-AgE[\w-]{50,500}`,
  String.raw`SG\.[\w-]{16,32}\.[\w-]{32,64}`,
  String.raw`eyJ[\w-]{8,1000}\.eyJ[\w-]{8,8000}\.[\w-]{16,1000}`,
]
const TOKEN = new RegExp(String.raw`(?<![-\d_]|(?<!\\)[A-Za-z])(?:${TOKENS.join('|')})`, 'g')

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\\\s:,]|-(?!-)){32,16000}(?:-----END [A-Z ]{11,40}-----)?/g

/** Every token has such a stretch, and little else does. It is far quicker to look for. */
const LONG_WORD = /\b[\w.+/-]{20}/

export function findKeys(text: string): Span[] {
  if (!LONG_WORD.test(text) && !text.includes('-----BEGIN')) return []
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => looksRandom(token))
  return [...tokens, ...text.matchAll(PRIVATE_KEY)].map(({ 0: key, index }) => ({
    start: index,
    end: index + key.length,
    text: key,
  }))
}

/** Leaves out placeholders: `sk-xxxxxxxx…` and `sk-your-api-key-goes-here`. */
function looksRandom(token: string): boolean {
  const isWords = /^(?:[A-Za-z][a-z]{0,11}|[A-Z]{1,12})(?:[-_](?:[a-z]{1,12}|[A-Z]{1,12}))+$/.test(token)
  return !isWords && new Set(token.slice(-16)).size > 4
}
