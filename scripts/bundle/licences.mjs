import fs from 'node:fs'
import path from 'node:path'

/** The licence of every package that one of the bundle's input files belongs to. */
export function licences(root, inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []))
  const notices = [...folders].map((folder) => notice(path.join(root, folder)))
  return `Passband bundles these libraries.\n\n${[...new Set(notices)].toSorted((a, b) => (a < b ? -1 : 1)).join('\n')}`
}

function notice(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))
  const texts = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => fs.readFileSync(path.join(folder, file.name), 'utf8').replaceAll('\r\n', '\n').trim())
  const declared = typeof license === 'string' ? license : 'no licence declared'
  return `${'='.repeat(80)}\n${name} ${version} (${declared})\n\n${texts.join('\n\n') || 'The package ships no licence file.'}\n`
}
