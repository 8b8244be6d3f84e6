/** Replaces a text wherever it cuts no number in two: "30 days" is not in "130 days". */
export function replaceText(text: string, from: string, to: string): string {
  return text.replaceAll(from, (_, start: number) => {
    const end = start + from.length
    const cutsBefore = /^\d/.test(from) && /\d\.?$/.test(text.slice(Math.max(0, start - 2), start))
    const cutsAfter = /\d$/.test(from) && /^\d/.test(text.charAt(end))
    return cutsBefore || cutsAfter ? from : to
  })
}
