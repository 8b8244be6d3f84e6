import { describe, expect, test } from 'vitest'
import { checkRuns, outputs, required, statuses } from '#testing/checks'
import { folder } from '#testing/files'
import type { Json } from '../../domain/json.ts'

// Model-written and model-labelled. In a reply, `⟨right|wrong⟩` gives a faithful and an inventing version.
type Row = [source: Json, reply: string, fact: string]

const ENGLISH: Row[] = [
  ['Returns are accepted within 30 days. Shipping is $4.95.', 'You have **⟨30|45⟩ days** to send it back.', '30 days'],
  ['Orders over $50 ship free; otherwise shipping is $4.95.', 'Spend over $⟨50|45⟩ and shipping is free.', '$50'],
  ['Orders of $55 or more ship free.', 'Shipping is free on orders over $⟨55|50⟩.', '$55'],
  ['Bags may weigh 23 kg.', 'Your bag must be under ⟨23|25⟩ kg.', '23 kg'],
  ['Refunds take 5 to 7 business days.', 'Expect it in 5–⟨7|10⟩ business days.', '7 business days'],
  [
    'Refunds take 5 to 7 business days.',
    'Expect it in between ⟨five|three⟩ and seven working days.',
    '5 business days',
  ],
  ['Plans: Basic $9/mo, Pro $29/mo.', '| Plan | Price |\n|---|--:|\n| Basic | $9 |\n| Pro | $⟨29|39⟩ |', '$29'],
  ['| Plan | Price (EUR) | Seats |\n|---|---|---|\n| Team | 49 | 10 |', 'Team costs €⟨49|59⟩ for 10 seats.', '€49'],
  ['| Plan | Price (EUR) | Seats |\n|---|---|---|\n| Team | 49 | 10 |', 'Team costs ⟨€49|$49⟩.', '€49'],
  ['| Plan | Price (EUR) | Seats |\n|---|---|---|\n| Team | 49 | 10 |', 'Team costs €⟨49|10⟩.', '€49'],
  ['The fee is €49 and the notice is 30 days.', '| Fee (€) | Notice (days) |\n|---|---|\n| ⟨49|30⟩ | 30 |', '€49'],
  ['The trial lasts 14 days.', '1. Sign up\n2. Try it for ⟨two|three⟩ weeks\n3. Decide', '14 days'],
  ['The warranty lasts 24 months.', 'It has a ⟨2|3⟩-year warranty.', '24 months'],
  ['The warranty lasts 24 months.', 'It comes with a ⟨two|one⟩-year warranty.', '2 years'],
  ['Codes expire after 10 minutes.', 'The code is valid for ⟨ten minutes|an hour⟩.', '10 minutes'],
  ['Returns are possible for 14 days.', 'You can return it up to ⟨two weeks|a month⟩ after delivery.', '14 days'],
  ['Delivery takes 3 days.', 'It arrives in ⟨three days|a week⟩.', '3 days'],
  ['Delivery takes 3 days.', 'We offer ⟨three|one⟩-day delivery.', '3 days'],
  ['Support replies in 48 hours.', 'We reply within ⟨2 days|24 hours⟩, 24/7.', '48 hours'],
  ['The APR is 19.9%.', 'Interest is ⟨19.9|18.9⟩ percent.', '19.9%'],
  ['Members save 15%. The shop has 20 branches.', 'You get ⟨15|20⟩% off.', '15%'],
  ['See section 4.2. The deposit is £250.', 'The deposit is £⟨250|4.20⟩.', '£250'],
  ['Revenue was $4,212,000 in 2025.', 'Revenue reached $⟨4.2|4.5⟩M in 2025.', '$4.2 million'],
  ['The box weighs 2.5 kg.', 'It weighs ⟨2,500|250⟩ g.', '2.5 kg'],
  ['The trail is 10 miles long.', 'The 10-mile trail is about ⟨16|26⟩ km.', '16 km'],
  ['Take 500 mg every 8 hours.', 'Take ⟨500mg|500g⟩ every eight hours.', '500 mg'],
  ['Take 50 mcg daily.', 'The dose is 50 ⟨mcg|mg⟩.', '50 mcg'],
  ['The plan has 50 GB.', 'You get 50⟨GB|TB⟩ of data.', '50 GB'],
  ['The line runs at 100 Mbps.', 'Your speed is ⟨100|500⟩Mbps.', '100 Mbps'],
  ['The battery holds 5000 mAh and charges at 30 W.', 'It charges at ⟨30|65⟩W.', '30 W'],
  ['Check-in opens at 15:00, check-out is by 11:00.', 'You can check in from 3 ⟨p.m.|a.m.⟩', '15:00'],
  ['We are open 9am–5:30pm.', 'We close at ⟨half past five|half past six⟩.', '17:30'],
  ['Your plan renews on 2026-03-04.', 'It renews on ⟨March 4th|April 3rd⟩, 2026.', '2026-03-04'],
  ['The sale runs from June 3 to June 9, 2026.', 'The sale is on June 3–⟨9|12⟩.', 'June 9'],
  ['The contract ends on 31 December 2026.', 'It ends on the 31st of December ⟨2026|2027⟩.', '2026-12-31'],
  ['Your parcel arrives on 12 May. Tomorrow we send the invoice.', 'It arrives on May ⟨12|13⟩.', 'May 12'],
  ['Call us on 0800 123 4567.', 'Our number is 0800-123-⟨4567|4576⟩.', '0800 123 4567'],
  ['Up to 5 devices may be signed in.', 'You can use up to ⟨five|ten⟩ devices.', '5'],
  ['You may bring 2 bags.', 'You may bring ⟨two|three⟩ checked bags.', '2'],
  ['There are 3 rooms.', 'We have ⟨two|four⟩ quiet rooms.', '2'],
  ['Notice is thirty (30) days.', 'You must give ⟨one month|30 months⟩.', '30 days'],
  ['Notice is 30 days.', 'Notice is 30 (thirty) ⟨days|weeks⟩.', '30 days'],
  ['Refunds take 30 days. The fee is €49.', '<p style="width: 200px">It takes <b>⟨30|45⟩</b> days.</p>', '30 days'],
  ['<td>Fee</td><td><b>49</b>&nbsp;&euro;</td>', 'The fee is ⟨€|$⟩49.', '€49'],
  ['Refunds take 34 days.', '> ⟨34|30⟩ days is the limit.', '34 days'],
  ['The trial lasts 7 days.', 'Thanks a million! As a 1st step, you get a ⟨week|month⟩ of 4K video.', '7 days'],
  ['The fee is ¥500.', '手数料は⟨５００|８００⟩円です。', '¥500'],
  ['Each order earns 5 points.', 'You earn ⟨5|10⟩ points with each order.', '5'],
  ['The fee is $25.', 'Option 1: pay the $⟨25|20⟩ fee. Option 2: wait.', '$25'],
  ['Cancelling costs $25.', 'Cancelling ⟨costs $25|costs $0⟩.', '$25'],
  ['The price is USD 1,299.00.', 'It is ⟨US$1,299|CA$1,299⟩.', '1299 USD'],
  ['Tickets are ¥1,500.', 'A ticket is ⟨1500|15,000⟩ yen.', '1500 JPY'],
  ['Postage is 85p.', 'Postage is £0.⟨85|95⟩.', '£0.85'],
  ['The discount is 50%.', 'It is ⟨50%|5%⟩ off: half price.', '50%'],
  ['Store it between -18°C and -15°C.', 'Keep it at ⟨−18|18⟩ °C.', '-18 °C'],
  ['The table is 120 x 80 cm.', 'It measures ⟨120|140⟩x80cm.', '120 cm'],
]

const GERMAN: Row[] = [
  ['Die Widerrufsfrist beträgt 14 Tage.', 'Sie haben ein ⟨vierzehntägiges|dreißigtägiges⟩ Widerrufsrecht.', '14 days'],
  ['Der Preis beträgt 1.299,00 €.', 'Das Gerät kostet ⟨1299|1399⟩,- Euro.', '€1299'],
  ['Die Kündigungsfrist beträgt 3 Monate.', 'Sie müssen ⟨drei Monate|einen Monat⟩ vorher kündigen.', '3 months'],
  ['Geöffnet von 8:30 bis 18 Uhr.', 'Wir öffnen um halb ⟨neun|acht⟩.', '8:30'],
  ['Lieferung am 03.11.2026.', 'Ihr Paket kommt am ⟨3. November|11. Dezember⟩.', '2026-11-03'],
  ['Lieferung am 03.11.2026.', 'Ihr Paket kommt am ⟨3. November|11. März⟩.', '2026-11-03'],
  ['Es fallen 19 % MwSt. an.', 'Die Steuer beträgt ⟨neunzehn|sieben⟩ Prozent.', '19%'],
  ['Die Lieferzeit beträgt 2-4 Werktage.', 'Es dauert zwei bis ⟨vier|sechs⟩ Werktage.', '4 business days'],
  ['Der Beitrag ist CHF 1’250.50.', 'Sie zahlen ⟨1250.50|1520.50⟩ Franken.', '1250.50 CHF'],
  ['Die Fahrt dauert 90 Minuten.', 'Sie fahren ⟨anderthalb|zweieinhalb⟩ Stunden.', '90 minutes'],
  ['Der Umsatz lag bei 3.400.000 Euro.', 'Es waren ⟨3,4|4,3⟩ Mio. €.', '€3400000'],
]

const FRENCH: Row[] = [
  ['Le délai de rétractation est de 14 jours.', 'Vous avez ⟨quatorze|trente⟩ jours.', '14 days'],
  ['Le tarif est de 1 249,90 € TTC.', 'Cela coûte ⟨1\u202f249,90|1\u202f294,90⟩\u00a0€.', '€1249.90'],
  ['Les frais sont de 12,50 €.', 'Comptez 12€⟨50|90⟩ de frais.', '€12.50'],
  ['Ouvert de 9h à 18h30.', 'Nous fermons à ⟨18 h 30|19 h 30⟩.', '18:30'],
  ['Échéance : 01/08/2026.', 'À payer avant le ⟨1er|2⟩ août 2026.', '2026-08-01'],
  ['La remise est de 75 %.', 'Vous économisez ⟨soixante-quinze|quatre-vingts⟩ pour cent.', '75%'],
  ['La garantie est de 2 ans.', 'Le produit est garanti ⟨deux ans|un an⟩.', '2 years'],
  ['Livraison sous 48 h.', 'Vous serez livré sous ⟨48|72⟩ heures.', '48 hours'],
]

const SPANISH: Row[] = [
  ['El plazo de devolución es de 30 días naturales.', 'Tienes ⟨treinta|sesenta⟩ días para devolverlo.', '30 days'],
  ['El envío cuesta 4,99 €.', 'El envío son cuatro euros con ⟨noventa y nueve|cincuenta⟩.', '€4.99'],
  ['La cuota es de $1,500 MXN.', 'Pagas ⟨mil quinientos|dos mil quinientos⟩ pesos.', '1500 MXN'],
  ['La cita es el 2026-05-21 a las 16:15.', 'Es el 21 de mayo a las cuatro y ⟨cuarto|media⟩.', '16:15'],
  ['Entrega en 3 a 5 días hábiles.', 'Llega en un plazo de 3 a ⟨5|7⟩ días laborables.', '5 business days'],
  ['El descuento es del 12,5 %.', 'Te ahorras un ⟨12.5|15⟩%.', '12.5%'],
  ['La permanencia es de 12 meses.', 'La permanencia es de ⟨un año|año y medio⟩.', '12 months'],
]

const PORTUGUESE: Row[] = [
  ['O frete custa R$ 19,90.', 'O frete sai por ⟨dezenove|vinte e nove⟩ reais e noventa centavos.', 'R$ 19,90'],
  ['Parcelamos em até 10x de R$ 45,00.', 'Você pode pagar em ⟨10|12⟩x de R$45.', '10'],
  ['O prazo de troca é de 7 dias.', 'Você tem ⟨uma semana|um mês⟩ para trocar.', '7 days'],
  ['A consulta é dia 15/09/2026 às 14h.', 'Sua consulta é em 15 de setembro, às ⟨duas|três⟩ da tarde.', '14:00'],
  ['O limite é de R$ 2.500,00.', 'Seu limite é de R$ ⟨2,5|3,5⟩ mil.', 'R$ 2500'],
  ['Entrega em até 5 dias úteis.', 'Chega em até ⟨cinco|dois⟩ dias úteis.', '5 business days'],
  ['A multa é de 2% ao mês.', 'A multa é de ⟨dois|dez⟩ por cento.', '2%'],
]

const DATA: Row[] = [
  [{ order_id: 45, refund_days: 30 }, 'You have ⟨30|45⟩ days.', '30 days'],
  [{ id: 60, quantity: 2, price: 40, currency: 'USD' }, 'It costs $⟨40|60⟩.', '$40'],
  [{ quantity: 15, price: 40, currency: 'USD' }, 'It costs $⟨40|15⟩.', '$40'],
  [{ total: '52.10', currency: 'GBP' }, 'Your total is ⟨£|€⟩52.10.', '£52.10'],
  [{ amount: 2599, currency: 'usd' }, 'We refunded $⟨25.99|259.90⟩.', '$25.99'],
  [{ departs: '2026-08-02T07:45:00+02:00' }, 'You leave on August 2 at 7:45 ⟨AM|PM⟩.', '07:45'],
  [{ vat_rate: 0.2, net: 80 }, 'VAT is ⟨20|21⟩%.', '20%'],
  [{ duration: 'PT2H15M' }, 'The flight takes 2h ⟨15|45⟩m.', '135 minutes'],
  [{ temp_c: 21.6 }, 'It is 21.6 °C, or ⟨71|81⟩ °F.', '71 °F'],
  [{ items: [{ price: 5 }, { price: 7 }], zip: '10115' }, 'The dearer one is $⟨7|2⟩.', '$7'],
  ['Total due: EUR 1.190,00 by 30.04.2026', '{"total": ⟨1190|1900⟩, "currency": "EUR", "due": "2026-04-30"}', '€1190'],
  ['Total due: €1,190.00', '{"total": 1190, "currency": "⟨EUR|USD⟩"}', '€1190'],
  ['Due on April 30, 2026.', '```json\n{"due": "2026-04-⟨30|03⟩", "confidence": 0.93}\n```', '2026-04-30'],
  ['Order 88213 has shipped.', 'Order #⟨88213|88231⟩ has shipped.', '88213'],
  ['name,price,stock\nLamp,39.90,12\nDesk,249,3', 'The desk is $⟨249|294⟩, and 3 are left.', '$249'],
]

const versions = (reply: string): string[] => ['$1', '$2'].map((side) => reply.replace(/⟨(.*?)\|(.*?)⟩/, side))

describe.each(Object.entries({ ENGLISH, GERMAN, FRENCH, SPANISH, PORTUGUESE, DATA }))('%s', (_, rows) => {
  test.each(rows)('grounded: %j, %j', async (result, reply) => {
    const tool_calls = [{ name: 'look_up', arguments: {}, result }]
    const replies = versions(reply).map((output) => ({ output, tool_calls }))
    expect(await statuses(required('grounded', { sources: ['tools'] }), replies)).toBe('pass fail')
  })

  test.each(rows)('states: %j, %j', async (_source, reply, value) => {
    const [faithful = '', inventing = ''] = versions(reply)
    expect(await statuses(required('states', { value }), outputs(faithful, inventing))).toBe('pass fail')
  })
})

test('a number that names a thing states no price', async () => {
  const replies = outputs('Order 49 is cancelled.', { order_id: 49 }, 'The fee is 49.')
  expect(await statuses(required('states', { value: '€49' }), replies)).toBe('fail fail pass')
})

test('a file in the input is a source, and its name is not', async () => {
  const dir = folder({ '45.txt': 'Pay within 30 days.', 'scan.pdf': '%PDF' })
  const on = ($file: string) =>
    statuses(required('grounded'), outputs('You have 30 days.', 'You have 45 days.', 'Pay soon.'), {
      suite: { dir },
      case: { input: { letter: { $file } } },
    })
  expect(await on('45.txt')).toBe('pass fail pass')
  expect(await on('scan.pdf')).toBe('error error pass')
})

test('a weekday is read in its short forms, and after its date', async () => {
  const replies = outputs('Di., 30.09.2026', 'Mi., 30.09.2026', 'September 30, 2026, which falls on a Tuesday')
  expect(await statuses(required('weekday_matches'), replies)).toBe('fail pass fail')
})

test('a turn is grounded in what the earlier turns found, and never in what a later one will', async () => {
  const turns = [
    { user: 'The fee?', output: 'It is $49.', tool_calls: [] },
    { user: 'Sure?', output: 'Let me see.', tool_calls: [{ name: 'fee', arguments: {}, result: 'The fee is $49.' }] },
    { user: 'Well?', output: 'It is $49.', tool_calls: [] },
  ]
  const properties = [3, 1, 3].map((turn, at) => required('grounded', {}, { id: `p${at}`, turn }))
  const { runs } = await checkRuns(properties, [{ turns, output: 'It is $49.', tool_calls: turns[1]!.tool_calls }])
  expect(Object.values(runs[0]!.outcomes).map(({ status }) => status)).toEqual(['pass', 'fail', 'pass'])
})
