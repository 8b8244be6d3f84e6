import fs from 'node:fs'
import path from 'node:path'
import { asText, type Json, type JsonObject } from '../domain/json.ts'
import { messageOf } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { fileInputsIn, isTextFile, mapFileInputs, mediaTypeOf } from '../files/file-inputs.ts'
import { readText } from '../files/read-text.ts'
import { FaultError } from '../processes/fault-error.ts'

/** What a target gets in place of `{ $file: name }`. */
export interface FileInput extends JsonObject {
  name: string
  path: string
  media_type: string
  base64: string
}

export function readFileInput(written: JsonObject, dir: string): FileInput {
  const name = asText(written.$file)
  const file = path.resolve(dir, name)
  try {
    const input = {
      name: path.basename(file),
      path: file,
      media_type: mediaTypeOf(written),
      base64: fs.readFileSync(file, 'base64'),
    }
    return isTextFile(written) ? { ...input, text: readText(file) } : input
  } catch (error) {
    throw new FaultError(`The input ${code(name)} cannot be read.`, { detail: messageOf(error) })
  }
}

/** The input as a target gets it. */
export function withFiles(input: Json, dir: string): Json {
  return fileInputsIn(input).length === 0 ? input : mapFileInputs(input, (written) => readFileInput(written, dir))
}
