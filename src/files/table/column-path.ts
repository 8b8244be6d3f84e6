/** "Case ID", "case-id" and " CASE_ID " are all `case_id`. */
export function columnKey(cell: string): string {
  return cell
    .trim()
    .toLowerCase()
    .replaceAll(/[\s-]+/g, '_')
}

/**
 * The keys that a dotted header names. Those after the first are the user's own, so `input.customerId` and
 * `input.SKU` keep their case. They lose it only in a header that is capitalised as a whole, such as `Input.Message`.
 */
export function columnPath(header: string): string[] {
  const [first = '', ...rest] = header.split('.').map((part) => part.trim())
  const capitalised = first !== first.toLowerCase()
  const ownKeys = rest.map((part) => (capitalised && !/\p{Ll}\p{Lu}/u.test(part) ? part.toLowerCase() : part))
  return [columnKey(first), ...ownKeys.map((key) => key.replaceAll(/\s+/g, '_'))]
}
