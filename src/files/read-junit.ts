import { type Place, UsageError } from '../domain/problem.ts'
import { oneLine, type TestResult } from '../domain/test-result.ts'
import { code } from '../domain/text.ts'
import { readText } from './read-text.ts'
import { lineIndex } from './text/line-index.ts'

/** One appearance of a test. */
export interface JUnitRun extends TestResult {
  /** `classname::name`, on one line. */
  id: string
  classname: string
  place: Place
}

interface XmlNode {
  ':@'?: Record<string, string>
  [tag: string]: unknown
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" }
/** Maven lists the attempts that it retried under these. */
const RETRIED = ['flakyFailure', 'flakyError', 'rerunFailure', 'rerunError']

/** The tests of a JUnit XML file, in its order. Throws a `UsageError` if it is cut short, or holds no test. */
export async function readJUnit(file: string): Promise<JUnitRun[]> {
  const { XMLParser, XMLValidator } = await import('fast-xml-parser')
  const saved = readText(file).replaceAll(/\r\n?/g, '\n')
  // Blank lines may come before the declaration, which XML forbids. Spaces in its place keep the lines as they are.
  const text = saved.replace(
    /^(\s*)(<\?xml\s[^>]*>)/,
    (_, before: string, head: string) => before + head.replaceAll(/./g, ' '),
  )
  const refuse = (place: Place, message: string, remedy: string): never => {
    throw new UsageError({ place, message, remedy })
  }
  const notXml = (problem: string, place: Place): never =>
    refuse(place, `This is not whole XML: ${code(problem)}`, 'The test runner may have died. Run it again.')
  const valid = XMLValidator.validate(text)
  if (valid !== true) notXml(valid.err.msg, { file, line: valid.err.line, column: valid.err.col })

  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    removeNSPrefix: true,
    parseTagValue: false,
    processEntities: false,
    trimValues: false,
    cdataPropName: '#cdata',
    captureMetaData: true,
  })
  const placeAt = lineIndex(file, text)
  const metadata = XMLParser.getMetaDataSymbol() as symbol
  function runsIn(nodes: XmlNode[], suite: string): JUnitRun[] {
    return nodes.flatMap((node) => {
      if (!node.testcase) return runsIn(childrenOf(node, 'testsuites', 'testsuite'), attribute(node, 'name') || suite)
      const place = placeAt((Reflect.get(node, metadata) as { startIndex?: number } | undefined)?.startIndex ?? 0)
      const [classname, name] = [oneLine(attribute(node, 'classname') || suite), oneLine(attribute(node, 'name'))]
      if (!name) refuse(place, 'This test has no `name`.', 'Have the test runner name each test.')
      const id = classname ? `${classname}::${name}` : name
      return resultsOf(node, name === classname).map((result) => ({ id, classname, place, ...result }))
    })
  }

  let nodes: XmlNode[]
  try {
    nodes = parser.parse(text) as XmlNode[]
  } catch (error) {
    return notXml((error as Error).message, { file })
  }
  const runs = runsIn(nodes, '')
  if (runs.length > 0) return runs
  return refuse(
    { file },
    'This file holds no `<testcase>`.',
    'Name a JUnit report, and check that the runner found its tests.',
  )
}

/** Vitest and Jest report a file that did not load as a test with the file's name. */
function resultsOf(test: XmlNode, isFile: boolean): TestResult[] {
  const children = childrenOf(test, 'testcase')
  const told = (status: TestResult['status'], node: XmlNode): TestResult => {
    const detail = textOf(node).trim()
    return { status, message: attribute(node, 'message').trim() || detail.split('\n', 1)[0]!, detail }
  }
  const [failure, error, skipped] = ['failure', 'error', 'skipped'].map((tag) => children.find((node) => node[tag]))
  const seconds = attribute(test, 'time')
  const last: TestResult = failure
    ? told(isFile ? 'error' : 'failed', failure)
    : error
      ? told('error', error)
      : skipped
        ? told(attribute(skipped, 'type') === 'pytest.xfail' ? 'failed' : 'skipped', skipped)
        : { status: /^(notrun|disabled|skipped)$/.test(attribute(test, 'status')) ? 'skipped' : 'passed' }
  const retried = children.filter((node) => RETRIED.some((tag) => node[tag])).map((node) => told('failed', node))
  return [...retried, /^\d+(\.\d+)?$/.test(seconds) ? { ...last, ms: Number(seconds) * 1000 } : last]
}

function childrenOf(node: XmlNode, ...tags: string[]): XmlNode[] {
  return tags.flatMap((tag) => (Array.isArray(node[tag]) ? (node[tag] as XmlNode[]) : []))
}

function textOf(node: XmlNode): string {
  if (typeof node['#text'] === 'string') return unescaped(node['#text'])
  if (node['#cdata'])
    return childrenOf(node, '#cdata')
      .map((part) => part['#text'] as string)
      .join('')
  return childrenOf(node, ...Object.keys(node))
    .map(textOf)
    .join('')
}

function attribute(node: XmlNode, name: string): string {
  return unescaped(node[':@']?.[name] ?? '')
}

/** Only XML's own entities: one that a document defines could expand without end. */
function unescaped(text: string): string {
  return text.replaceAll(
    /&(?:(lt|gt|amp|quot|apos)|#(x[\da-fA-F]{1,5}|\d{1,6}));/g,
    (_, name?: string, number?: string) => (name ? ENTITIES[name]! : String.fromCodePoint(Number(`0${number}`))),
  )
}
