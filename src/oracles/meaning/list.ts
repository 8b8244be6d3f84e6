import type { Oracle } from '../oracle.ts'
import { judge } from './judge.ts'
import { pairwise } from './pairwise.ts'
import { same } from './same.ts'
import { similar } from './similar.ts'

export const meaningOracles: Oracle[] = [judge, pairwise, similar, same]
