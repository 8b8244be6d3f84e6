import type { Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'

/** Words that say what a minus says: the amount goes out, down or back. */
export const saysMinus =
  wordList(`refund refunds refunded reimbursed reimbursement credit credited debit debited back returned return discount
  discounts discounted rebate coupon off save saves saved saving savings deducted deduction subtract subtracted less minus
  negative owe owes owed owing due outstanding debt overdrawn overdraft arrears deficit shortfall short loss losses lost
  decrease decreased decreases decreasing decline declined declines declining drop dropped drops fell fall falls fallen down
  lower lowered reduced reduction shrank shrunk contracted contraction cheaper fewer below behind slid slipped dipped
  paid pay pays payment payments spent spend spending charge charged charges cost costs fee fees expense expenses expenditure
  expenditures capex purchase purchases purchased bought repurchased repaid withdrawal withdrawals withdrew withdrawn
  outflow outflows outgoing used sent transfer transferred transaction transactions difference adjustment dividends
  depreciation amortization impairment tax taxes
  erstattung ruckerstattung erstattet gutschrift rabatt abzug abgebucht abbuchung schulden soll verlust ruckgang sank
  gesunken weniger gezahlt bezahlt zahlung gebuhr ausgaben ausgegeben
  remboursement rembourse remise avoir dette devez decouvert perte baisse recul moins paye paiement preleve frais depense
  reembolso reembolsado devolucion descuento deuda debe perdida caida bajo menos pago pagado cargo gasto gastos
  estorno desconto divida deve perda prejuizo queda caiu pagou pagamento cobranca despesa`)

/** Words after which an amount is what it shows, whatever was said before them. */
const saysPlus =
  wordList(`balance profit profits gain gains gained surplus positive increase increased increases rose rise risen grew
  growth up higher available earned saldo guthaben kontostand gewinn anstieg stieg solde benefice hausse ganancia aumento
  lucro`)

const WORDS_BEFORE = 40
const WORDS_AFTER = 4

/**
 * Whether the amount between these tokens may stand with either sign elsewhere: "a refund of $120" is a ledger's -120, and
 * so are "(120)" and "– 120".
 */
export function hasOpenSign(scan: Scan, at: number, next: number, isNegative: boolean): boolean {
  const before = scan.word(at - 1)
  // A bullet or a subtraction may look like a minus.
  if (isNegative ? scan.startsLine(at) && scan.following(next) !== '' : before === '-') return true
  if (before === '(' && scan.word(next) === ')') return true
  for (let to = next; to < next + WORDS_AFTER && /^[a-z(]/.test(scan.following(to)); to++) {
    if (saysMinus(scan.word(to))) return true
    if (saysPlus(scan.word(to))) break
  }
  for (let from = at - 1; from >= Math.max(0, at - WORDS_BEFORE); from--) {
    const word = scan.word(from)
    if (saysMinus(word)) return true
    // "An outstanding balance", "a refund to your balance".
    if (saysPlus(word)) return saysMinus(scan.word(from - 1)) || /^(?:to|from)$/.test(scan.word(from - 2))
    if (/^[.!?]$/.test(word) && scan.is(from - 1, 'word')) return false
  }
  return false
}
