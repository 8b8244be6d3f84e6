import type { OpenTarget, TargetContext } from '../target.ts'
import { HttpSession } from './http-session.ts'
import type { HttpOptions } from './options.ts'
import { startService, type Service } from './service.ts'
import { openTransport } from './transport.ts'

const NOT_STARTED = {
  kind: 'endpoint_not_started',
  message: 'Passband did not start the HTTP target, so the endpoint may not be running this commit.',
  remedy: 'Add `start` and `ready` to `http`, to launch the service from the checkout.',
}

export async function openHttp(options: HttpOptions, context: TargetContext): Promise<OpenTarget> {
  const transport = await openTransport(context.host)
  const station = await context.station()
  let service: Service | undefined

  async function close(): Promise<void> {
    transport.close()
    await service?.stop()
    await station?.close()
  }

  if (!options.start) context.warn(NOT_STARTED)
  if (options.start || options.ready) {
    service = await startService(options, { ...context.spec.env, ...station?.env }, transport, context).catch(
      async (error: unknown) => {
        await close()
        throw error
      },
    )
  }
  const endpoint = { options, context, transport, serviceLog: () => service?.log() }
  return { session: (_, world) => new HttpSession(endpoint, station?.admit(world)), close }
}
