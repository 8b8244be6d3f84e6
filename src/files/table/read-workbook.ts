import { unzipSync } from 'fflate'
import readSheets from 'read-excel-file/node'
import { LIMITS } from '../../domain/limits.ts'
import { messageOf, UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { tooLarge } from '../limit-problems.ts'
import { readBytes } from '../read-text.ts'
import { unknownName } from '../unknown-name.ts'

/** Each sheet as CSV, so that a workbook is read by the same rules as its export. */
export async function readWorkbook(file: string, sheet: string | undefined): Promise<string[]> {
  const bytes = readBytes(file)
  let sheets: Awaited<ReturnType<typeof readSheets<string>>>
  try {
    let unpacked = 0
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (/\.(xml|rels)$/.test(name)) unpacked += originalSize
        return false
      },
    })
    if (unpacked > LIMITS.fileBytes) throw new UsageError(tooLarge({ file }, 'workbook, once unpacked,'))
    sheets = await readSheets<string>(bytes, { trim: false, parseNumber: asShown })
  } catch (error) {
    if (error instanceof UsageError) throw error
    const message = `This is no workbook that can be read: ${code(messageOf(error))}.`
    throw new UsageError({ place: { file }, message, remedy: 'Save it as `.xlsx` without a password, or as CSV.' })
  }
  const wanted = sheets.filter((one) => (sheet ?? one.sheet) === one.sheet)
  if (sheet !== undefined && wanted.length === 0)
    throw new UsageError({
      place: { file },
      ...unknownName(
        'sheet',
        sheet,
        sheets.map((one) => one.sheet),
      ),
    })
  return wanted.map(({ data }) => data.map((row) => row.map(cellOf).join(',')).join('\n'))
}

/** A spreadsheet shows 15 digits, and stores 0.3 as 0.30000000000000004. */
function asShown(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)))
}

function cellOf(cell: unknown): string {
  const text =
    cell instanceof Date
      ? new Date(Math.round(cell.getTime() / 1000) * 1000)
          .toISOString()
          .replace(/(T00:00:00)?\.000Z$/, '')
          .replace(/^1899-12-3\dT/, '')
      : String((cell ?? '') as string)
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
