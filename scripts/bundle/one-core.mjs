const NAMESPACE = 'lazy'
const CORE = 'core'

/** What every job loads. */
const CORE_MODULES = ['./src/suite/load-suite.ts', './src/commands/check.ts']

/**
 * esbuild gives a chunk to each set of modules that the same `import()`s reach, which would cut what every job loads
 * into over a hundred files. When all of our `import()`s reach all of it, it stays in one.
 */
export const oneCore = {
  name: 'one-core',
  setup(build) {
    const root = build.initialOptions.absWorkingDir
    build.onResolve({ filter: /^\.\.?\/.*\.tsx?$/ }, async ({ path, kind, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined
      const found = await build.resolve(path, { kind: 'import-statement', resolveDir })
      if (found.errors.length > 0) return { errors: found.errors }
      return {
        path: `.${found.path.slice(root.replace(/[\\/]$/, '').length).replaceAll('\\', '/')}`,
        namespace: NAMESPACE,
      }
    })
    build.onResolve({ filter: /^core$/, namespace: NAMESPACE }, () => ({ path: CORE, namespace: NAMESPACE }))
    build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      contents:
        path === CORE
          ? CORE_MODULES.map((name) => `import '${name}'`).join('\n')
          : `import '${CORE}'\nexport * from '${path}'`,
      resolveDir: root,
    }))
  },
}
