import { listNames } from '../domain/text.ts'
import { namesOption } from '../oracles/option-schemas.ts'
import { ChangeError, defineChange } from './change.ts'

export const removeTool = defineChange({
  name: 'remove_tool',
  summary: 'Takes a simulated tool away, or a list of them. A call to one is then rejected.',
  options: namesOption,
  apply(original, given) {
    const names = [given].flat()
    const unknown = names.filter((name) => !Object.hasOwn(original.tools, name))
    if (unknown.length > 0) throw new ChangeError(`This case has no simulated tool ${listNames(unknown)}.`)
    const tools = Object.fromEntries(Object.entries(original.tools).filter(([name]) => !names.includes(name)))
    return { case: { ...original, tools }, description: `${listNames(names)} was taken away` }
  },
})
