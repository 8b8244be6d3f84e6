import { unescape } from 'node:querystring'

const KEY_NAME = /key|token|secret|password|signature|^(?:sig|code)$/i
const DRAWN = /(?=[a-z]*\d)[a-z\d]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}/i

/** The parts of a secret that give it away, and that an error or a log may show without the rest. */
export function secretParts(secret: string): string[] {
  const url = /^[a-z][a-z\d+.-]*:\/\/\S+$/i.test(secret) ? URL.parse(secret) : null
  if (url) return addressParts(url)
  const credentials = /^(?:bearer|basic|token) +(\S+)$/i.exec(secret)?.[1]
  if (credentials) return [credentials]
  // The lines of a private key, also where it is a field of a JSON document.
  const lines = secret.split(/\r?\n|\\n/)
  return lines.length > 1 ? lines.map((line) => line.trim()).filter((line) => /^[\w+/=-]+$/.test(line)) : []
}

function addressParts({ protocol, origin, username, password, pathname, searchParams }: URL): string[] {
  const query = [...searchParams]
  const pieces = [username, ...pathname.split('/'), ...query.map(([, value]) => value)]
  return [
    // An error names an address without its query, and the path may hold a token.
    ...(/^https?:$/.test(protocol) && pathname !== '/' ? [origin + pathname.replace(/\/$/, '')] : []),
    // A test database's password is a word such as `postgres`, which means something else wherever it stands alone.
    ...(/^[a-z]*$/.test(password) ? [] : [unescape(password)]),
    ...query.filter(([name]) => KEY_NAME.test(name)).map(([, value]) => value),
    ...pieces.filter((piece) => DRAWN.test(piece)),
  ]
}
