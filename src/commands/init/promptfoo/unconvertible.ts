/** What has no counterpart. Whoever catches it lists it. */
export class Unconvertible extends Error {
  readonly remedy: string

  constructor(message: string, remedy: string) {
    super(message)
    this.remedy = remedy
  }
}
