/** A sound project, which uses most keys. Each round damages one of its files. */
export const SAMPLES: Record<string, string> = {
  'passband.yml': `name: fuzz
target: { module: app.mjs, timeout: 30s, env: { MODE: "\${MODE:-test}" } }
cases: [cases.yml, cases.json, cases.jsonl, cases.csv]
environment: { model: "\${MODEL}", parameters: { temperature: 0.2 }, clock: 2026-07-14T09:00:00Z }
models:
  judge: { provider: openai, model: m, base_url: "\${URL}", api_key: "\${KEY}" }
claims: { fee: { fact: money } }
metrics: { words: size(output) }
tools:
  refund: { parameters: { type: object }, result: { ok: true } }
required_properties:
  - { id: fee, severity: distributional, oracle: range, path: claims.fee, max: "{{ double(expected.fee) }}", require: 9/10 }
  - { id: shape, severity: blocking, oracle: json_schema, schema: { type: string }, except_slices: [german] }
forbidden_properties:
  - { id: leak, severity: blocking, oracle: regex, pattern: 'C-\\d+', flags: i, turn: last }
trace_constraints:
  - { id: few_calls, severity: blocking, oracle: expr, expr: "tool_calls.all(call, call.name != 'x')" }
relations:
  - { id: follows, severity: blocking, oracle: grounded, change: { replace_in_context: { from: "49", to: "9" } } }
select: [{ paths: ["prompts/**", "!prompts/*.md"], slices: [billing], cases: [a] }]
ignore: ["docs/{en,de}/**"]
always: [german]
gate: { floors: { billing: 0.9 }, recheck: { setup: make } }
budget: { usd: 5 }
waivers: [{ property: leak, case_id: a, reason: Known., until: 2030-01-01 }]
redact: { patterns: ['K-\\d+'] }
`,
  'cases.yml': `- &first
  id: a
  slices: [billing]
  input: { message: "Was kostet die Kündigung?" }
  expected: { fee: 49 }
  context:
    - { id: fees, text: "The fee is €49." }
    - |
      Two
      lines
- <<: *first
  id: b
  tools: { refund: { fault: error } }
---
id: c
turns: [Hello, "How much?"]
expected: { fee: 0 }
sampling_policy: { runs: 3 }
`,
  'cases.json':
    '[\n {"id": "d", "input": [1, -2.5e3, null, "\\u00e9\\n"], "expected": {"fee": 1}, "paths": ["kb/**"]}\n]\n',
  'cases.jsonl':
    '{"id": "e", "input": true, "expected": {"fee": 2}}\n{"id": "f", "input": {}, "expected": {"fee": 3}}\n',
  'cases.csv':
    'Cases;;;\r\nid;slices;input.message;expected.fee\r\ng;"german, billing";"Er sagte ""Hallo""\nzu mir";1.10\r\n',
  'runs.jsonl': '{"case_id": "a", "output": "€49", "tool_calls": []}\n{"case_id": "b", "output": {"fee": 49}}\n',
  'runs.csv': 'case_id,output,tool_calls,usage.cost_usd\na,€49,"[{""name"": ""refund""}]",0.01\n',
}
