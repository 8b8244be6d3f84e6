import path from 'node:path'
import { messageOf, type Problem } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import type { Writer } from '../redaction/writer.ts'
import { renderComment } from './comment/comment.ts'

export async function writeReports(result: Result, out: string, writer: Writer): Promise<Problem[]> {
  try {
    await writer.json(path.join(out, 'result.json'), result)
    await writer.file(path.join(out, 'comment.md'), renderComment(result))
    return []
  } catch (error) {
    return [{ message: messageOf(error), remedy: 'Check the folder given by --out.' }]
  }
}
