import fs from 'node:fs'
import path from 'node:path'

const NAMESPACE = 'libraries'

/**
 * Gives the libraries a copy of zod of their own. They import all of it, with every locale, and a shared copy would be
 * loaded whole on each start, where ours is cut down to a quarter.
 */
export const separateZod = {
  name: 'separate-zod',
  setup(build) {
    build.onResolve({ filter: /^zod(\/|$)/ }, (request) =>
      isLibrary(request.importer) ? resolveCopy(build, request) : undefined,
    )
    build.onResolve({ filter: /^\./, namespace: NAMESPACE }, (request) => resolveCopy(build, request))
    build.onLoad({ filter: /./, namespace: NAMESPACE }, (request) => {
      const file = path.join(build.initialOptions.absWorkingDir, request.path)
      return { contents: fs.readFileSync(file), resolveDir: path.dirname(file) }
    })
  },
}

function isLibrary(file) {
  return file.split(/[\\/]/).includes('node_modules')
}

async function resolveCopy(build, { path: name, kind, resolveDir }) {
  const { path: file, sideEffects, errors } = await build.resolve(name, { kind, resolveDir })
  if (errors.length > 0) return { errors }
  // The path enters the chunks' names, so it must be the same in every checkout.
  return {
    path: path.relative(build.initialOptions.absWorkingDir, file).replaceAll(path.sep, '/'),
    namespace: NAMESPACE,
    sideEffects,
  }
}
