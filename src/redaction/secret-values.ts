import { unescape } from 'node:querystring'

/** A shorter value would be found inside ordinary words and numbers. */
export const SHORTEST_MASKED = 8

const SECRET_ENDING = /(KEY|TOKEN|SECRET|PASSWORD)$/i
const SECRET_WORD =
  /(KEYS?|TOKENS?|SECRETS?|PASSWORDS?|PASSWD|PASSPHRASE|CREDENTIALS?)\d*$|^(PASS|PWD|PW|AUTH|AUTHORIZATION|BEARER|PAT|JWT|CREDS|COOKIE|SALT|DSN|WEBHOOK)\d*$/
/** After a secret word, these say that the value is about a secret: `TOKEN_URL`, `KEY_VAULT_NAME`. */
const ABOUT_A_SECRET =
  /^(PATH|FILE|DIR|SOCK|NAME|USER|USERNAME|EMAIL|URL|URI|ENDPOINT|HOST|DOMAIN|REGION|TYPE|MODE|METHOD|MODEL|PROVIDER|HEADER|PREFIX|ENABLED|LIMIT|BUDGET|TTL|VERSION|ALGORITHM|SCOPES?|ISSUER|AUDIENCE)$/
const FILE_PATH = /^(?:~|\.{0,2})\/[\w.-]+(?:\/[\w.-]+)*$|^[a-z]:\\/i
const DRAWN = /(?=[a-z]*\d)[a-z\d]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}/i

const URL_PASSWORD = /:\/\/([^\s:/@]{0,200}):(\S{1,500})@/g
/** A field of a connection string, a query or a command line. */
const SECRET_FIELD = /(?:key|token|secret|password|pwd|signature|\bsig)=([^\s;&,"']+)/gi
/** The credentials of a header. A plain word, as in "Basic questions", is none. */
const AUTHORIZATION = /\b(?:bearer|basic)(?: |%20)((?=[\w.~+/-]{0,200}[\d=])[\w.~+/=-]+)/gi
/** The password of a test database means something else wherever it stands alone. */
const COMMON_PASSWORD = /^(?:password|postgres|postgresql|changeme|database)$/

/** The secrets among some variables: the values of those with a telling name, and the credentials inside any. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) => {
    if (!value) return []
    if (isSecret(name, value)) return [value]
    // Exporters take their key under a header of any name.
    const drawn = /HEADERS?$/i.test(name) ? value.split(/[\s,=:"']+/).filter((part) => DRAWN.test(part)) : []
    return [...credentialsIn(value), ...drawn].filter((part) => part.length >= SHORTEST_MASKED)
  })
}

function isSecret(name: string, value: string): boolean {
  if (SECRET_ENDING.test(name)) return true
  if (value.length < SHORTEST_MASKED || (FILE_PATH.test(value) && !DRAWN.test(value))) return false
  const words = name
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toUpperCase()
    .split(/[^A-Z\d]+/)
  const at = words.findLastIndex((word) => SECRET_WORD.test(word))
  // The shell's folder, and the names of git's settings.
  if (at < 0 || /^(?:PWD|GIT_CONFIG_KEY_\d+)$/.test(name)) return false
  return words[at] === 'WEBHOOK' || !words.slice(at + 1).some((word) => ABOUT_A_SECRET.test(word))
}

function credentialsIn(value: string): string[] {
  const passwords = [...value.matchAll(URL_PASSWORD)]
    .filter(([, user, password]) => password !== user && !COMMON_PASSWORD.test(password!))
    .map(([, , password]) => unescape(password!))
  const fields = [...value.matchAll(SECRET_FIELD), ...value.matchAll(AUTHORIZATION)].map(([, field]) =>
    unescape(field!),
  )
  return [...passwords, ...fields.filter((field) => !COMMON_PASSWORD.test(field))]
}

/** The parts of a secret that give it away, and that an error or a log may show without the rest. */
export function secretParts(secret: string): string[] {
  const url = /^[a-z][a-z\d+.-]*:\/\/\S+$/i.test(secret) ? URL.parse(secret) : null
  if (url) return [...credentialsIn(secret), ...addressParts(url)]
  const credentials = /^(?:bearer|basic|token) +(\S+)$/i.exec(secret)?.[1]
  if (credentials) return [credentials]
  // The lines of a private key, also where it is a field of a JSON document, and each of a list of keys.
  const items = secret.split(/\r?\n|\\n|,/)
  const whole = items.length > 1 ? items.map((item) => item.trim()).filter((item) => /^[\w+/=-]+$/.test(item)) : []
  return [...whole, ...credentialsIn(secret)]
}

function addressParts({ protocol, origin, username, pathname, searchParams }: URL): string[] {
  const pieces = [username, ...pathname.split('/'), ...searchParams.values()]
  return [
    // An error names an address without its query, and the path may hold a token.
    ...(/^https?:$/.test(protocol) && pathname !== '/' ? [origin + pathname.replace(/\/$/, '')] : []),
    ...searchParams.getAll('code'),
    ...pieces.filter((piece) => DRAWN.test(piece)),
  ]
}
