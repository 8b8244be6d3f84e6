import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { listen } from '#testing/server'
import { proxyFetch } from './proxy-fetch.ts'

test('plain HTTP is forwarded, with the credentials of the proxy and without a warning', async () => {
  const warned = vi.spyOn(process, 'emitWarning')
  const proxy = await listen((body, response, { url, headers }) =>
    response.end([url, headers.host, headers['proxy-authorization'], headers['x-own'], body].join(' ')),
  )
  const send = proxyFetch({ env: { http_proxy: proxy.replace('http://', 'a:b@') } })
  const response = await send('http://app.test/x?y=1', { method: 'POST', body: 'hi', headers: { 'x-own': 'kept' } })
  expect(await response.text()).toBe('http://app.test/x?y=1 app.test Basic YTpi kept hi')
  expect(warned).not.toHaveBeenCalled()
})

test('HTTPS asks for a tunnel', async () => {
  const asked: unknown[] = []
  const proxy = http.createServer().on('connect', ({ url }, socket) => {
    asked.push(url)
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void proxy.close())
  const env = { HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` }
  await expect(proxyFetch({ env })('https://app.test/')).rejects.toThrow('fetch failed')
  expect(asked).toEqual(['app.test:443'])
})

test.each([
  ['http://app.test', 'other.test', true],
  ['http://myapp.test', 'app.test', true],
  ['http://app.test', 'app.test:81', true],
  ['own', '', false],
  ['own', '*', false],
])('%s with no_proxy=%j goes through the proxy: %s', async (url, exempt, isProxied) => {
  const proxy = await listen((_, response) => response.end('proxy'))
  const own = await listen((_, response) => response.end('own'))
  const send = proxyFetch({ env: { http_proxy: proxy.replace('http://', ''), NO_PROXY: exempt } })
  expect(await (await send(url === 'own' ? own : url)).text()).toBe(isProxied ? 'proxy' : 'own')
})
