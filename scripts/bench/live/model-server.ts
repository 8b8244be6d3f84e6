import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import net, { type AddressInfo } from 'node:net'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { EXAMPLE } from './workspace.ts'

async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

function isReady(origin: string): Promise<boolean> {
  return fetch(`${origin}/health`).then(
    ({ ok }) => ok,
    () => false,
  )
}

/** The example's model, started on first use. Where `MODEL_URL` is set, that endpoint stands in its place. */
export function modelServer(env: NodeJS.ProcessEnv): { modelEnv: () => Promise<NodeJS.ProcessEnv>; stop: () => void } {
  let child: ChildProcess | undefined
  let url = env.MODEL_URL

  async function start(): Promise<string> {
    const port = await freePort()
    const origin = `http://127.0.0.1:${port}`
    child = spawn('python3', [path.join(EXAMPLE, 'serve.py'), '--port', String(port)], { stdio: ['ignore', 2, 2] })
    await once(child, 'spawn')
    // There is no time limit, since the first start downloads the model.
    while (!(await isReady(origin))) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error('The model server did not start.')
      await sleep(500)
    }
    return `${origin}/v1`
  }

  return {
    async modelEnv() {
      url ??= await start()
      return { ...env, MODEL_URL: url }
    },
    stop: () => void child?.kill(),
  }
}
