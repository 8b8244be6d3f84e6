import type { Case } from '../../domain/case.ts'
import { asText, type Json } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { optionsOf } from '../options-of.ts'
import { nodesIn, textsIn } from '../texts.ts'

/**
 * What a case must keep if it is ever to pass: the value that a required property looks for, and the tools that any
 * property names. Without the document that says "30 days", no application could say so, and the failure would be ours.
 */
export interface Anchors {
  phrases: string[]
  tools: string[]
}

export function anchorsOf(testCase: Case, property: Property): Anchors {
  const { options, tools } = optionsOf(testCase, property)
  // A whole reply that must equal a word is a label, which the application need not have read anywhere.
  const isLabel = property.oracle === 'equals' && !/\d/.test(asText(options.value))
  const sought = property.forbidden || isLabel ? [] : [options.value, options.args, options.documents]
  const phrases = sought
    .flatMap((value) => [...nodesIn(value)])
    .flatMap(({ value }) => (typeof value === 'string' || typeof value === 'number' ? String(value) : []))
  const given = wordsGiven(testCase)
  return {
    phrases: phrases.filter((phrase) => wordsOf(phrase).trim() !== '' && given.includes(wordsOf(phrase))),
    tools: tools.filter((name) => Object.hasOwn(testCase.tools, name)),
  }
}

export function keepsAnchors(testCase: Case, { phrases, tools }: Anchors): boolean {
  const given = phrases.length > 0 ? wordsGiven(testCase) : ''
  return (
    phrases.every((phrase) => given.includes(wordsOf(phrase))) &&
    tools.every((name) => Object.hasOwn(testCase.tools, name))
  )
}

function wordsGiven({ input, turns, context, tools }: Case): string {
  const given = { input, turns, context, tools } as unknown as Json
  const numbers = [...nodesIn(given)].flatMap(({ value }) => (typeof value === 'number' ? String(value) : []))
  return wordsOf([...textsIn(given).map(({ text }) => text), ...numbers].join(' '))
}

/** With a space on either side, so that only whole words match. */
function wordsOf(text: string): string {
  return ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `
}
