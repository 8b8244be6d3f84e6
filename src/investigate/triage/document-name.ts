import type { Document } from '../../domain/request.ts'

/** A bare string gets its position for an id, so only its text tells it from another. */
export function documentName({ id, text }: Document, index: number): string {
  return id === String(index + 1) ? text : id
}
