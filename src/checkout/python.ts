import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { childEnv } from '../processes/child-env.ts'
import { findProgram } from '../processes/find-program.ts'
import type { Twins } from './twins.ts'

const WINDOWS = process.platform === 'win32'
/** Makes an empty environment that sees the packages of the one that runs this, and prints where those are. */
const MAKE_LAYER = `
import site, sys, sysconfig, venv
venv.create(sys.argv[1], symlinks=sys.platform != "win32")
outer = site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])
scheme = "nt" if sys.platform == "win32" else "posix_prefix"
with open(sysconfig.get_path("purelib", scheme, {"base": sys.argv[1]}) + "/outer.pth", "w") as file:
    file.writelines(f"import site; site.addsitedir({folder!a})\\n" for folder in outer)
print(*outer, sep="\\n")`

/**
 * An interpreter outside the repository is shared, and may have the working tree installed in it. So every Python that
 * starts in the second checkout first runs `passband_checkout.py`, which sends such imports to their twins.
 */
export function hookPython(host: Host, twins: Twins, folder: string): Host {
  const hook = path.join(folder, 'hook')
  fs.mkdirSync(hook)
  fs.copyFileSync(path.join(host.runtimeDir, 'passband_checkout.py'), path.join(hook, 'sitecustomize.py'))
  const env = { PASSBAND_PYTHON_HOOK: hook, PASSBAND_CHECKOUT: twins.second, PASSBAND_RUNTIME: host.runtimeDir }
  return { ...host, env: { ...host.env, ...env } }
}

/**
 * Runs a set-up so that `pip install` fills a layer of the second checkout's own. In the shared interpreter it would
 * put the base in the change's place. Returns the host that has the layer.
 */
export async function withOwnPython(
  host: Host,
  twins: Twins,
  folder: string,
  setUp: (host: Host) => Promise<void>,
): Promise<Host> {
  const env = childEnv({ env: { ...host.env, PASSBAND_PYTHON_HOOK: undefined } })
  const python = findProgram(WINDOWS ? 'python' : 'python3', twins.second, env)
  const layer = path.join(folder, 'python')
  const made =
    python && !python.startsWith(twins.second)
      ? await promisify(execFile)(python, ['-c', MAKE_LAYER, layer], { env }).catch(() => undefined)
      : undefined
  if (!made) {
    await setUp(host)
    return host
  }
  const programs = path.join(layer, WINDOWS ? 'Scripts' : 'bin')
  for (const name of ['pip', 'pip3']) {
    const script = WINDOWS ? '@python -m pip %*\r\n' : '#!/bin/sh\nexec "${0%/*}/python" -m pip "$@"\n'
    fs.writeFileSync(path.join(programs, WINDOWS ? `${name}.cmd` : name), script, { mode: 0o755 })
  }
  const searched = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'
  const layered: Record<string, string | undefined> = { ...host.env, UV_SYSTEM_PYTHON: undefined }
  layered[searched] = `${programs}${path.delimiter}${env[searched] ?? ''}`
  for (const name of ['VIRTUAL_ENV', 'UV_PROJECT_ENVIRONMENT']) {
    if (path.isAbsolute(env[name] ?? '') && !env[name]?.startsWith(twins.second)) layered[name] = layer
  }

  const shared = made.stdout.trim().split(/\r?\n/)
  const before = installsIn(shared)
  await setUp({ ...host, env: layered }).finally(() => {
    if (installsIn(shared) !== before) throw new SharedPythonAltered(python ?? '')
  })
  return { ...host, env: layered }
}

/** The working tree's runs can no longer be trusted either, so this ends the job. */
export class SharedPythonAltered extends UsageError {
  constructor(python: string) {
    super({
      message: `${code('gate.recheck.setup')} installed into ${code(python)}, which also runs the change.`,
      remedy: `Let it use plain ${code('pip')} or ${code('uv')}, without ${code('--system')} or a full path, and install the project again.`,
    })
  }
}

function installsIn(folders: string[]): string {
  const records = folders
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((file) => /\.(?:dist-info|pth|egg-link)$/.test(file))
  return records.map((file) => `${file} ${fs.lstatSync(file).mtimeMs}`).join('\n')
}
