/** Text as a YAML value that reads the same in any position, quoted only where that is needed. */
export function yamlScalar(text: string): string {
  const isPlain = /^\.?[a-z][\w./@-]*$/i.test(text) && !/^(true|false|null|yes|no|on|off|y|n|\.inf|\.nan)$/i.test(text)
  return isPlain ? text : JSON.stringify(text)
}
