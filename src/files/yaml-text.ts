import { dump, DUMP_SCHEMA, intCoreTag } from 'js-yaml'

const wholeNumbers = DUMP_SCHEMA.tags.find(({ tagName }) => tagName === intCoreTag.tagName) as typeof intCoreTag
const schema = DUMP_SCHEMA.withTags({
  ...wholeNumbers,
  identify: (value: unknown) => typeof value === 'bigint' || wholeNumbers.identify(value),
  represent: (value: number | bigint) => (typeof value === 'bigint' ? String(value) : wholeNumbers.represent(value)),
})

/** A value as a person would write it in YAML: no anchors, no folded lines, and keys in their own order. */
export function yamlText(value: unknown): string {
  return dump(value, { schema, noRefs: true, lineWidth: -1, skipInvalid: true })
}
