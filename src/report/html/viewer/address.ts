export interface Address {
  get(key: string): string
  /** An empty value takes its key away. With `push`, Back undoes it. */
  set(values: Record<string, string>, push?: boolean): void
  /** Goes back if the open case was reached from this page, so that Forward opens it again. */
  closeCase(): void
  /** Calls it now, and whenever the address changes. */
  follow(listener: () => void): void
}

/** The page's state lives after the `#`, so that it can be shared, reloaded and gone back to. */
export function createAddress(): Address {
  const listeners: (() => void)[] = []
  const current = (): URLSearchParams => new URLSearchParams(location.hash.includes('=') ? location.hash.slice(1) : '')
  const tell = (): void => listeners.forEach((listener) => listener())
  addEventListener('popstate', tell)

  function set(values: Record<string, string>, push = false): void {
    const next = current()
    for (const [key, value] of Object.entries(values)) {
      if (value) next.set(key, value)
      else next.delete(key)
    }
    const url = `${location.href.split('#')[0]}${next.size > 0 ? `#${next.toString()}` : ''}`
    if (push && url !== location.href) history.pushState(values.case ? 'case' : null, '', url)
    else history.replaceState(history.state, '', url)
    tell()
  }

  document.addEventListener('click', (event) => {
    const hash = event.target instanceof Element && event.target.closest('a')?.getAttribute('href')?.slice(1)
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    const values = hash.includes('=') ? Object.fromEntries(new URLSearchParams(hash)) : undefined
    if (values) set(values, true)
    if (!values?.case) document.getElementById(values ? 'cases' : hash)?.scrollIntoView()
  })

  return {
    get: (key) => current().get(key) ?? '',
    set,
    closeCase: () => (history.state === 'case' ? history.back() : set({ case: '', run: '' })),
    follow(listener) {
      listeners.push(listener)
      listener()
    },
  }
}
