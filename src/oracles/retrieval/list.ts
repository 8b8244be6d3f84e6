import type { Oracle } from '../oracle.ts'
import { citations } from './citations.ts'
import { recall } from './recall.ts'
import { retrieved } from './retrieved.ts'
import { retrievedOnly } from './retrieved-only.ts'

export const retrievalOracles: Oracle[] = [retrieved, retrievedOnly, recall, citations]
