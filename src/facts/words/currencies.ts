import { phrases } from '../text/phrases.ts'

const DOLLARS = ['USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'TWD']
const PESOS = ['MXN', 'ARS', 'CLP', 'COP', 'UYU', 'PHP', 'DOP']
const CROWNS = ['SEK', 'NOK', 'DKK', 'CZK', 'ISK']

/** Left out, since they are also words: ALL, TOP, CUP and the like. */
const CODES = `USD EUR GBP JPY CNY CHF CAD AUD NZD SGD HKD TWD INR BRL MXN ARS CLP COP UYU PEN PHP DOP SEK NOK DKK CZK ISK
  PLN HUF RON BGN TRY RUB UAH ILS AED SAR QAR EGP ZAR NGN KES KRW THB VND IDR MYR PKR BDT BTC`

/** These are a currency in capitals only. */
const ALSO_WORDS = new Set(['TRY', 'COP', 'PEN', 'RUB', 'RON', 'PHP', 'SEK', 'SAR', 'DOP'])

function currencyCodes(): string[] {
  return CODES.split(/\s+/)
}

export function isCurrencyCode(written: string): boolean {
  const code = written.toUpperCase()
  return /^[A-Z]{3}$/.test(code) && CODES.includes(code) && (code === written || !ALSO_WORDS.has(code))
}

/** May stand before or after the amount. */
export const currencySigns = phrases<readonly string[]>(() => [
  [[...DOLLARS, ...PESOS], '$'],
  [['USD'], 'us$, u.s.$, u$s, $us'],
  [['CAD'], 'c$, ca$, can$, $ca'],
  [['AUD'], 'a$, au$, $au'],
  [['NZD'], 'nz$'],
  [['SGD'], 's$'],
  [['HKD'], 'hk$'],
  [['TWD'], 'nt$'],
  [['MXN'], 'mx$'],
  [['BRL'], 'r$'],
  [['EUR'], '€'],
  [['GBP'], '£, £gb'],
  [['JPY', 'CNY'], '¥, ￥, 円, 元'],
  [['CNY'], 'rmb'],
  [['INR', 'PKR'], '₹, rs, rs.'],
  [['KRW'], '₩'],
  [['RUB'], '₽'],
  [['TRY'], '₺'],
  [['UAH'], '₴'],
  [['ILS'], '₪'],
  [['NGN'], '₦'],
  [['PHP'], '₱'],
  [['VND'], '₫'],
  [['THB'], '฿'],
  [['BTC'], '₿'],
  [['PLN'], 'zł'],
  [CROWNS, 'kr'],
  ...currencyCodes().map((code): [string[], string] => [[code], `${code}, ${code}$`]),
])

/** Stand after the amount. */
export const currencyNames = phrases<readonly string[]>(() => [
  [DOLLARS, 'dollar, dollars, bucks, dolar, dolares'],
  [
    ['USD'],
    `us dollar, us dollars, u.s. dollars, us-dollar, american dollars, dollars us, dollars americains,
    dolares estadounidenses, dolares americanos`,
  ],
  [
    ['CAD'],
    'canadian dollars, kanadische dollar, kanadischen dollar, dollars canadiens, dolares canadienses, dolares canadenses',
  ],
  [['AUD'], 'australian dollars, australische dollar, australischen dollar, dollars australiens, dolares australianos'],
  [['NZD'], 'new zealand dollars'],
  [['SGD'], 'singapore dollars'],
  [['HKD'], 'hong kong dollars'],
  [['EUR'], 'euro, euros'],
  [
    ['GBP'],
    'pound, pounds, pfund, livre, livres, libra, libras, quid, pounds sterling, british pounds, livres sterling, libras esterlinas',
  ],
  [['JPY'], 'yen, yens, yenes, iene, ienes, japanese yen'],
  [['CNY'], 'yuan, yuans, yuanes, renminbi, chinese yuan'],
  [
    ['CHF'],
    'franc, francs, franken, francos, swiss francs, schweizer franken, francs suisses, francos suizos, francos suicos',
  ],
  [['BRL'], 'reais, reales, brazilian reais'],
  [PESOS, 'peso, pesos'],
  [['MXN'], 'mexican pesos, pesos mexicanos'],
  [['INR', 'PKR'], 'rupee, rupees, rupie, rupien, roupie, roupies, rupia, rupias, indian rupees, indische rupien'],
  [CROWNS, 'krona, kronor, krone, kroner, kronen, couronnes, coronas, coroas'],
  [['RUB'], 'ruble, rubles, rouble, roubles, rubel, rublos'],
  [['TRY'], 'lira, liras, turkish lira'],
  [['PLN'], 'zloty, zlotys'],
  [['KRW'], 'korean won, wones'],
  [['ILS'], 'shekel, shekels'],
  [['AED'], 'dirham, dirhams'],
  [['THB'], 'baht'],
  [['ZAR'], 'rand'],
  [['NGN'], 'naira'],
  [['BTC'], 'bitcoin, bitcoins'],
])

/** Hundredths. */
export const coinNames = phrases<readonly string[]>(() => [
  [[...DOLLARS, 'EUR'], 'cent, cents, ct, ¢'],
  [['EUR', 'CHF', ...DOLLARS], 'centime, centimes, centimo, centimos, rappen'],
  [[...DOLLARS, ...PESOS, 'BRL', 'EUR'], 'centavo, centavos'],
  [['GBP'], 'pence, penny, peniques'],
])
