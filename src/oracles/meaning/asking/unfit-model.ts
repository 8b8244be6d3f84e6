import type { Issue } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import type { SuiteView } from '../../oracle.ts'

const UNFIT = {
  chat: { provider: 'local', problem: 'gives embeddings only', remedy: 'Name a chat model.' },
  embeddings: {
    provider: 'anthropic',
    problem: 'gives no embeddings',
    remedy: 'Name a model of the provider `openai` or `local`.',
  },
}

/** Whether an entry of `models` can do this job. */
export function unfitModel(
  name: string,
  job: keyof typeof UNFIT,
  suite: SuiteView,
  path: Issue['path'] = ['model'],
): Issue[] {
  const { provider, problem, remedy } = UNFIT[job]
  if (!Object.hasOwn(suite.models, name) || suite.models[name]!.provider !== provider) return []
  return [{ path, message: `The model ${code(name)} ${problem}.`, remedy }]
}
