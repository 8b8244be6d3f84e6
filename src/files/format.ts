import path from 'node:path'

export type Format = 'yaml' | 'json' | 'json_lines' | 'table' | 'workbook'

const FORMATS = new Map<string, Format>([
  ['.yml', 'yaml'],
  ['.yaml', 'yaml'],
  ['.json', 'json'],
  ['.jsonl', 'json_lines'],
  ['.ndjson', 'json_lines'],
  ['.csv', 'table'],
  ['.tsv', 'table'],
  ['.tab', 'table'],
  ['.xlsx', 'workbook'],
  ['.xls', 'workbook'],
])

/** The format that a file's name promises, if any. */
export function formatOf(file: string): Format | undefined {
  return FORMATS.get(path.extname(file).toLowerCase())
}
