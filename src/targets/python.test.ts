import { expect, test } from 'vitest'
import { runnerFor } from '#testing/runner'
import { listen } from '#testing/server'

const app = (source: string, settings = {}, more = {}) =>
  runnerFor({ python: 'app.py#answer', ...settings }, { 'app.py': source }, more)
/** A target whose input is Python that sets `reply`. */
const EVALUATES = `def answer(request, world):
    names = {"world": world, "__name__": "app"}
    exec(request["input"], names)
    return names["reply"]
`

test('an async function in a package prints, reads the clock and calls tools from threads', async () => {
  const source = `import asyncio, os, sys
from .words import GAP
import neighbour
async def answer(request, world):
    print("noise"); os.system("echo more"); sys.stdin.read()
    words = await asyncio.gather(*(asyncio.to_thread(world.tool, name) for name in "ab"))
    return GAP.join([*words, neighbour.NAME, world.now().isoformat()])
`
  const { runs } = await runnerFor(
    { python: 'pkg/app.py#answer' },
    { 'pkg/__init__.py': '', 'pkg/app.py': source, 'pkg/words.py': 'GAP = " "', 'pkg/neighbour.py': 'NAME = "Zoë"' },
    { case: { tools: { a: { result: 'A' }, b: { result: 'B' } }, environment: { clock: '2026-07-14T09:00:00Z' } } },
  )
  for (const run of await runs(2))
    expect(run).toMatchObject({ output: 'A B Zoë 2026-07-14T09:00:00+00:00', tool_calls: [{}, {}] })
})

test("a traceback has the user's frames alone", async () => {
  const { run } = await app('import json\ndef answer(request):\n    print("before")\n    return json.loads("{")\n')
  const { error } = await run()
  expect(error).toMatchObject({ kind: 'crash', message: expect.stringContaining('JSONDecodeError') })
  expect(error?.detail?.match(/File ".*/g)).toEqual(['File "app.py", line 4, in answer'])
  expect(error?.detail).toContain('It printed:\nbefore')
})

test('transient faults are told from crashes', async () => {
  const { run } = await app(EVALUATES, { retries: 0 }, { case: { tools: { refund: { fault: 'rate_limit' } } } })
  const busy = 'class Busy(Exception):\n    status_code = 503\n'
  for (const [input, kind] of [
    [`${busy}raise Busy()`, 'transient'],
    [`${busy}raise RuntimeError("wrapped") from Busy()`, 'transient'],
    ['import urllib.error\nraise urllib.error.URLError(ConnectionRefusedError(111, "refused"))', 'transient'],
    ['import urllib.error\nraise urllib.error.HTTPError("u", 429, "slow", {}, None)', 'transient'],
    [
      'class ConnectError(Exception): pass\ntry: raise ConnectionResetError()\nexcept OSError: raise ConnectError()',
      'transient',
    ],
    [`${busy}try: raise Busy()\nexcept Busy: {}["bug"]`, 'crash'],
    ['world.tool("refund")', 'crash'],
    ['import sys; sys.exit(0)', 'crash'],
    ['import os; os._exit(3)', 'crash'],
    ['reply = []; reply.append(reply)', 'crash'],
  ]) {
    expect((await run({ input })).error?.kind, input).toBe(kind)
  }
})

test("Retry-After is read from an error's response", async () => {
  const source = `from types import SimpleNamespace
class Busy(Exception):
    response = SimpleNamespace(status_code=429, headers={"Retry-After": "0.01"})
def answer(request, world):
    raise Busy("slow down")
`
  expect(await (await app(source, { retries: 2 })).run()).toMatchObject({
    error: { kind: 'transient' },
    retries: [{ waited_ms: 10 }, { waited_ms: 10 }],
  })
})

test('native values become data', async () => {
  const { run } = await app(EVALUATES)
  const input = `import dataclasses, datetime, decimal, enum
class Colour(enum.Enum):
    RED = "red"
class Model:
    def model_dump(self, mode): return {"mode": mode}
@dataclasses.dataclass
class Quote:
    fee: object
    _client: object = None
reply = [Quote(decimal.Decimal("4.5")), Model(), Colour.RED, {2, 1}, datetime.date(2026, 1, 2), float("nan"), {1: "\\ud800"}]`
  expect((await run({ input })).output).toEqual([
    { fee: 4.5 },
    { mode: 'json' },
    'red',
    [1, 2],
    '2026-01-02',
    null,
    { 1: '\ud800' },
  ])
  expect((await run({ input: 'reply = (word for word in ["a", "b"])' })).output).toBe('ab')

  const result = `class Result:
    final_output = "Done"
    def to_input_list(self): return [{"type": "function_call", "call_id": "1", "name": "look", "arguments": "{}"}]
reply = Result()`
  expect(await run({ input: result })).toMatchObject({ output: 'Done', tool_calls: [{ name: 'look' }] })
})

test('an iterator inside a reply is refused, where its name would pass for the text', async () => {
  const { run } = await app(EVALUATES)
  expect((await run({ input: 'reply = {"output": (x for x in "ab")}' })).error?.message).toContain('holds an iterator')
  expect((await run({ input: 'reply = {"output": {"a": 1}.values()}' })).output).toEqual([1])
})

test('a spinning function is stopped', async () => {
  const { run } = await app(EVALUATES, { timeout: '1500ms' })
  expect((await run({ input: 'while True: pass' })).error?.message).toContain('Timed out')
  expect((await run({ input: 'reply = 0' })).output).toBe(0)
})

test('a missing interpreter or function is refused before any run', async () => {
  await expect(app('', { interpreter: '.venv/bin/python' })).rejects.toThrow('`.venv/bin/python` was not found')
  await expect(app('def answers(request): pass')).rejects.toThrow('Try: app.py#answers')
})

test('a server that drops the connection is named, without the query', async () => {
  const url = await listen((_, response) => response.destroy())
  const { run } = await app(EVALUATES, { retries: 0 })
  const { error } = await run({ input: `import urllib.request\nurllib.request.urlopen("${url}/v1/chat?key=hidden")` })
  expect(error).toMatchObject({
    kind: 'transient',
    message: expect.stringContaining(`${new URL(url).host}/v1/chat\` failed`),
  })
})

test("installed packages are compiled once, and the user's own files leave no cache", async () => {
  const { run } = await app(EVALUATES)
  const input = `import importlib, pathlib, sys
for folder in ("site-packages", "own"):
    pathlib.Path(folder).mkdir()
    pathlib.Path(folder, f"from_{folder[:3]}.py").write_text("")
    sys.path.append(folder)
    importlib.import_module(f"from_{folder[:3]}")
reply = [cache.parent.name for cache in pathlib.Path().rglob("__pycache__")]`
  expect((await run({ input })).output).toEqual(['site-packages'])
})
