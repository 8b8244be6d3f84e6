import { dump } from 'js-yaml'

/** A value as a person would write it in YAML: no anchors, no folded lines, and keys in their own order. */
export function yamlText(value: unknown): string {
  return dump(value, { noRefs: true, lineWidth: -1, skipInvalid: true })
}
