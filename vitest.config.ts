import { defineConfig } from 'vitest/config'

const everywhere = (suffix: string): string[] =>
  ['src', 'scripts', 'fixtures'].map((folder) => `${folder}/**/*${suffix}`)
const e2e = everywhere('.e2e.test.ts')
const tools = everywhere('.tools.test.ts')
const frameworks = everywhere('.frameworks.test.ts')

const setupFiles = ['fixtures/testing/same-environment.ts']

// The limits only stop a test that hangs: most tests start real processes, and machines differ.
export default defineConfig({
  test: {
    // Most tests wait for a child process, so no core is kept back.
    maxWorkers: '100%',
    globalSetup: 'fixtures/testing/scratch-folder.ts',
    projects: [
      {
        test: {
          name: 'unit',
          include: everywhere('.test.ts'),
          exclude: [...e2e, ...tools, ...frameworks, '**/node_modules/**'],
          setupFiles,
          // The source keeps no state between jobs, and loading it for each file would take most of the time.
          isolate: false,
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      { test: { name: 'e2e', include: e2e, setupFiles, testTimeout: 180_000, hookTimeout: 180_000 } },
      { test: { name: 'tools', include: tools, setupFiles, testTimeout: 600_000, hookTimeout: 900_000 } },
      { test: { name: 'frameworks', include: frameworks, setupFiles, testTimeout: 600_000, hookTimeout: 1_800_000 } },
    ],
  },
})
