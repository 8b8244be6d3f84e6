import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import { type Provider, PROVIDERS } from '../../domain/world.ts'
import { callsNoModel } from '../calls-no-model.ts'
import { ADDRESS_VARIABLES, statedUpstream } from '../gateway/upstream.ts'
import { usesGateway } from '../stage.ts'

/** Only lets an SDK start. A live case of the same process may send it, to a local server that asks for no key. */
const NO_KEY = 'passband-no-key'
const KEYS = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN']

/** The variables that lead a process, which serves these cases, to its station. */
export function stationEnv(
  url: string,
  cases: Case[],
  host: Pick<Host, 'env' | 'runtimeDir'>,
  record: boolean,
): Record<string, string> {
  const inherited = { ...host.env, ...cases[0]?.target.env }
  const direct = [inherited.no_proxy || inherited.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',')
  // `*` must stand alone, and already exempts the station.
  const noProxy = direct.startsWith('*,') ? '*' : direct
  const env: Record<string, string> = {
    PASSBAND_WORLD_URL: url,
    PASSBAND_MCP_URL: `${url}/mcp`,
    // The address is an argument, since MCP clients hand a server little of their environment.
    PASSBAND_MCP_STDIO: JSON.stringify({
      command: process.execPath,
      args: [path.join(host.runtimeDir, 'child.js'), 'mcp', url],
    }),
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  }
  if (!cases.some((testCase) => usesGateway(testCase, record))) return env

  const isStated = (provider: Provider): boolean => cases.some((one) => statedUpstream(provider, one, host))
  const served = PROVIDERS.filter((provider) => {
    // Azure's client prefers `OPENAI_BASE_URL` to its own endpoint, or refuses to have both.
    if (provider === 'openai') return isStated('openai') || !(isStated('azure') || inherited.AZURE_OPENAI_API_KEY)
    // A signed request is bound to its host.
    if (provider === 'bedrock') return isStated('bedrock') && inherited.AWS_BEARER_TOKEN_BEDROCK
    return provider !== 'azure' || isStated('azure')
  })
  for (const provider of served) {
    for (const name of ADDRESS_VARIABLES[provider])
      env[name] = `${url}/${provider}${provider === 'openai' ? '/v1' : ''}`
  }
  if (!cases.some((testCase) => callsNoModel(testCase, record))) return env

  // The SDKs refuse to start without a key, though a script or a recording never looks at it.
  if (!inherited.OPENAI_API_KEY) env.OPENAI_API_KEY = NO_KEY
  if (!inherited.ANTHROPIC_API_KEY && !inherited.ANTHROPIC_AUTH_TOKEN) env.ANTHROPIC_API_KEY = NO_KEY
  // A client with a fixed address goes past the gateway. Without a key it fails as on a fork, and is not live unseen.
  if (!record && cases.every(({ environment }) => environment.mode === 'replay')) {
    for (const name of KEYS) if (inherited[name]) env[name] = NO_KEY
  }
  // The OpenAI Agents SDK uploads its traces to the provider, whatever the base URL.
  env.OPENAI_AGENTS_DISABLE_TRACING = inherited.OPENAI_AGENTS_DISABLE_TRACING ?? '1'
  return env
}
