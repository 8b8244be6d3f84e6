const THEME = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0e1116);
  --card: light-dark(#ffffff, #161b22);
  --inset: light-dark(#f1f3f6, #1f2630);
  --line: light-dark(#dde1e7, #2f3742);
  --text: light-dark(#1b2029, #e6eaf0);
  --muted: light-dark(#5b6574, #9aa5b4);
  --before: light-dark(#8f99a8, #717d8d);
  --accent: light-dark(#1f5fd1, #6ea8ff);
  --good: light-dark(#17753a, #56c878);
  --bad: light-dark(#c4252f, #ff7b7b);
  --warn: light-dark(#8a5a00, #e8b34a);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'Liberation Mono', monospace;
}
[data-theme=light] { color-scheme: light }
[data-theme=dark] { color-scheme: dark }
.is-block, .is-violated, .is-crashed, .is-regressed, .is-fail, .is-f { --tone: var(--bad) }
.is-warn, .is-error, .is-e, .is-inconclusive, .is-below_min_drop { --tone: var(--warn) }
.is-pass, .is-passing, .is-improved, .is-p { --tone: var(--good) }
.is-failing, .is-- { --tone: var(--muted) }
`

const BASICS = `
* { box-sizing: border-box }
html { scroll-padding-top: 64px }
body { margin: 0; background: var(--page); color: var(--text); overflow-wrap: break-word;
  font: 15px/1.5 -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif }
main { max-width: 1120px; margin: 0 auto; padding: 24px 24px 64px }
main > section { margin-top: 36px }
h1, h2, h3, h4, p, figure, dl, dd { margin: 0 }
h2 { font-size: 18px; margin-bottom: 8px }
h2 + p { margin: -4px 0 10px; font-size: 14px }
h3 { font-size: 15px }
a, .link { color: var(--accent); text-decoration: none }
a:hover, .link:hover { text-decoration: underline }
code, pre, .case-link, .link { font: 13px/1.5 var(--mono) }
code { background: var(--inset); padding: 1px 5px; border-radius: 4px; overflow-wrap: anywhere }
pre { margin: 4px 0; padding: 10px 12px; background: var(--inset); border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere }
pre, dd, .finding p, .item p, #case-rows small { unicode-bidi: plaintext; text-align: start }
del, ins { text-decoration: none; border-radius: 2px; background: color-mix(in srgb, var(--bad) 22%, transparent) }
ins { background: color-mix(in srgb, var(--accent) 25%, transparent) }
small, .muted { color: var(--muted); font-weight: 400 }
small { font-size: 12.5px }
ul, ol { margin: 0; padding-left: 22px }
summary { cursor: pointer; color: var(--muted); font-size: 14px; margin: 10px 0 6px }
button, input, select { font: inherit; font-size: 14px; color: inherit; background: var(--card);
  border: 1px solid var(--line); border-radius: 6px; padding: 6px 12px }
button { cursor: pointer; white-space: nowrap }
.link { border: 0; padding: 0; background: none; text-align: left; white-space: normal; overflow-wrap: anywhere }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
nav { position: sticky; top: 0; z-index: 1; display: flex; gap: 24px; align-items: center; background: var(--card);
  padding: 8px max(24px, calc(50% - 536px)); border-bottom: 1px solid var(--line) }
nav div { display: flex; flex: 1; gap: 18px; padding: 4px; overflow-x: auto; scrollbar-width: none; font-size: 14px }
nav a { color: var(--muted); white-space: nowrap }
nav button { padding: 2px 9px }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 14px 18px }
section > .card + .card { margin-top: 12px }
.flush { padding: 0; overflow-x: auto }
.flush > p { padding: 8px 16px }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 8px 16px; text-align: left; font-weight: 400 }
thead th { color: var(--muted); font-size: 12.5px; font-weight: 600 }
tbody tr { border-top: 1px solid var(--line) }
td code { overflow-wrap: break-word }
.figure { text-align: right; white-space: nowrap }
.pill, .tag { display: inline-block; padding: 1px 9px; border-radius: 99px; font-size: 12px; margin-right: 6px }
.pill { color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); font-weight: 600; white-space: nowrap }
.tag { color: var(--muted); box-shadow: inset 0 0 0 1px var(--line) }
.side-by-side { display: grid; grid-template-columns: 1fr 1fr; gap: 16px }
.side-by-side.many { grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr)) }
.side-by-side > * { min-width: 0 }
`

const OVERVIEW = `
.verdict { background: var(--card); border: 1px solid var(--line); border-top: 4px solid var(--tone);
  border-radius: 10px; padding: 20px 24px }
.verdict h1 { font-size: 24px; line-height: 1.25 }
.verdict h1 span { color: var(--tone) }
.verdict p { margin-top: 8px }
.caveat { padding: 8px 12px; border-radius: 6px; background: color-mix(in srgb, var(--warn) 12%, transparent) }
.tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: 16px; margin-top: 18px; padding-top: 16px;
  border-top: 1px solid var(--line) }
.tiles dt { color: var(--muted); font-size: 12.5px; font-weight: 600 }
.tiles b { display: block; font-size: 24px; line-height: 1.25 }
.violation h3 code { font-size: 14px; font-weight: 700 }
* + .item { margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--line) }
.item + p { margin-top: 10px }
`

const CHARTS = `
svg { display: block; width: 100%; overflow: visible }
svg text { fill: var(--muted); font-size: 11.5px; font-weight: 400 }
.grid { stroke: var(--line) }
.plot .axis { width: 36%; padding: 0 28px }
.plot small { display: block }
.plot tbody th { font-weight: 600 }
.plot tbody a { color: inherit }
.plot g { stroke-width: 2; stroke-linecap: round }
g.before { stroke: var(--before); fill: var(--card) }
g.after { stroke: var(--tone, var(--accent)); fill: var(--tone, var(--accent)) }
.outcome small { color: var(--tone, var(--muted)) }
rect.before { fill: var(--before) }
rect.after, .trend circle { fill: var(--accent) }
rect.track { fill: var(--inset) }
polyline { fill: none; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke }
.multiples { display: grid; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 12px }
.multiples.wider { grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)) }
figure { display: flex; flex-direction: column; justify-content: space-between; gap: 12px; font-size: 14px; min-width: 0 }
.trend b { float: right }
`

const CASES = `
#filters { display: flex; flex-wrap: wrap; gap: 8px; margin-bottom: 10px }
#filters input { flex: 1 1 280px; min-width: 0 }
#filters select { flex: 0 1 170px; min-width: 0 }
#case-rows tr { cursor: pointer }
#case-rows tr:hover, #case-rows tr:focus-within { background: var(--inset) }
#case-rows th { width: 32% }
#case-rows .cells { min-width: 190px }
.slices .tag { max-width: 150px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; vertical-align: middle }
#case-rows th small { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1; overflow: hidden }
.grid-foot { display: flex; justify-content: space-between; align-items: center; margin-top: 8px; font-size: 14px }
.cells { display: flex; flex-wrap: wrap; gap: 3px; align-items: center }
.cell { display: inline-block; width: 16px; height: 16px; border-radius: 3px; cursor: pointer; text-align: center;
  font: 700 12px/16px system-ui, sans-serif; color: var(--card); background: var(--tone) }
.cell.is-p { background: color-mix(in srgb, var(--good) 42%, transparent) }
.cell.is-f::before { content: '×' }
.cell.is-e::before { content: '!' }
.cell.is-- { background: none; box-shadow: inset 0 0 0 1px var(--before) }
dialog { width: min(920px, 100vw); max-width: none; height: 100dvh; max-height: none; margin: 0 0 0 auto; padding: 0;
  border: 0; border-left: 1px solid var(--line); background: var(--card); color: inherit; overscroll-behavior: contain }
dialog::backdrop { background: #0008 }
.sheet { display: flex; flex-direction: column; min-height: 100%; padding: 0 24px 48px }
.sheet header { position: sticky; top: 0; z-index: 1; padding: 20px 0 6px; background: var(--card); display: flex; justify-content: space-between; align-items: start; gap: 16px; margin-bottom: 14px }
.sheet header div { min-width: 0 }
.sheet header p { margin-top: 6px }
.sheet h2 { font: 700 19px var(--mono); margin: 0 }
.checks { margin-bottom: 12px }
.checks th, .checks td { padding: 5px 12px 5px 0 }
.command { display: flex; justify-content: space-between; align-items: center; gap: 8px; margin-top: 6px;
  padding: 4px 4px 4px 8px; border-radius: 6px; background: var(--inset) }
.command button { padding: 2px 10px; font-size: 12.5px }
[role=tablist] { display: flex; flex-wrap: wrap; gap: 4px; margin: 20px 0 12px; align-items: center }
[role=tablist]::before { content: 'Run'; color: var(--muted); font-size: 14px; margin-right: 6px }
[role=tab] { display: flex; gap: 6px; align-items: center; padding: 4px 9px }
[role=tab][aria-selected=true] { border-color: var(--accent); box-shadow: inset 0 0 0 1px var(--accent); font-weight: 700 }
.finding { margin-bottom: 8px; padding: 10px 14px; border-left: 3px solid var(--tone); border-radius: 0 6px 6px 0;
  background: color-mix(in srgb, var(--tone) 7%, transparent) }
.finding .side-by-side { margin-top: 12px }
.part { margin-top: 14px }
.part h4 { color: var(--muted); font-size: 12px; letter-spacing: .04em; text-transform: uppercase; margin-bottom: 4px }
.sheet dl { display: grid; grid-template-columns: fit-content(30%) minmax(0, 1fr); gap: 2px 14px; margin-top: 4px; font-size: 13px }
.sheet dt { color: var(--muted) }
.sheet dd { font-family: var(--mono); white-space: pre-wrap; overflow-wrap: anywhere }
.turn b { font-size: 12.5px }
.turn[data-role=user] pre { background: color-mix(in srgb, var(--accent) 10%, transparent) }
.trace li + li { margin-top: 8px }
.trace b { font: 700 13px var(--mono) }
.trace .failed b { color: var(--bad) }
`

const NARROW = `
@media (max-width: 760px) {
  main { padding: 14px 12px 48px }
  .sheet { padding: 0 12px 48px }
  .sheet header { padding-top: 10px; margin-bottom: 0 }
  .sheet header p { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }
  .sheet .about { order: 1; margin-top: 20px }
  [role=tablist] { flex-wrap: nowrap; overflow-x: auto; margin: 6px 0; padding: 4px 0 }
  nav { padding: 8px 12px; gap: 12px }
  th, td { padding: 8px 10px }
  .verdict { padding: 16px }
  .verdict h1, .tiles b { font-size: 20px }
  .tiles { grid-template-columns: 1fr 1fr }
  .side-by-side { grid-template-columns: 1fr }
  .wide-only, .plot thead th:not(.axis) { display: none }
  #filters select { flex: 1 1 150px }
  .grid-of-cases thead { display: none }
  #case-rows tr, .checks tr { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 4px 12px; padding: 8px 12px }
  #case-rows th, #case-rows td, .checks th, .checks td { padding: 0 }
  #case-rows th, .checks th { width: 100% }
  .checks tr { padding: 6px 0 }
  .plot, .plot thead, .plot tbody { display: block }
  .plot tr { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 8px 12px }
  .plot th, .plot td { padding: 0 }
  .plot .axis { width: 100%; padding: 0 16px }
  .plot .outcome { width: 100% }
  .plot small { display: inline }
  .plot .figure:not(:empty)::before { content: attr(data-label) ' '; color: var(--muted) }
}
`

export const STYLES = THEME + BASICS + OVERVIEW + CHARTS + CASES + NARROW
