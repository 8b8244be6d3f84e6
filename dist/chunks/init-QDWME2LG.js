import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a as $,b as f,c as Z}from"./chunk-PTMBRBW5.js";import"./chunk-23WUMEWT.js";import{Ab as b,K as M,Q as z,a as g,c as G,ec as I,lc as Q,ub as Y,vb as B,wb as K,y,z as V,zc as u}from"./chunk-CHRQ4RXN.js";import{b as J}from"./chunk-736RZAST.js";import{a as d,c as D}from"./chunk-E3DBKUDD.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";import R from"node:fs";import W from"node:path";import Ee from"node:fs";import L from"node:path";var X="http://json-schema.org/draft-07/schema#",je={type:"string",pattern:"\\{\\{"},$e={type:"string",pattern:"\\$\\{"},Se=["target","environment","gateway","models"];function ee(){let e={},t=re(S(Q,"suite",e)),n=t.properties,r={if:{type:"string"},else:w("case")};return n.cases={description:n.cases.description,type:["array","string"],minItems:1,items:r},{$schema:X,title:"Passband suite",...t,definitions:ne(e)}}function te(){let e={type:"array",items:w("case")};return{$schema:X,title:"Passband cases",if:{type:"array"},then:e,else:{if:{type:"object",required:["cases"]},then:{type:"object",properties:{$schema:{type:"string"},cases:e},additionalProperties:!1},else:w("case")},definitions:ne({})}}function w(e){return{$ref:`#/definitions/${e}`}}function ne(e){let t=re(S(K,"case",e)),n=Le(e);return{...e,case:{...t,anyOf:[{required:["input"]},{required:["turns"]}]},property:n,relation:{allOf:[w("property"),{type:"object",required:["change"]}]}}}function re(e){let t={...e.properties};for(let n of B)t[n]={...t[n],items:w(n==="relations"?"relation":"property")};for(let n of Se)t[n]&&(t[n]=P($e,t[n],!1));return{...e,properties:t}}function Le(e){let{additionalProperties:t,...n}=S(Y,"property",e),r=n.properties,o=I.map(({name:a,summary:c})=>({const:a,description:`Matches when ${c}`})),s=Object.fromEntries(Object.keys(r).map(a=>[a,!0])),i=a=>{let c=P(je,S(a.options,a.name,e),!0);return{if:{properties:{oracle:{const:a.name}},required:["oracle"]},then:oe(c,s)}};return{...n,properties:{...r,oracle:{...r.oracle,anyOf:o}},allOf:I.map(i)}}function oe(e,t){let n=["anyOf","oneOf"].find(r=>Array.isArray(e[r]));return n?{...e,[n]:e[n].map(r=>oe(r,t))}:{...e,properties:{...t,...e.properties}}}function P(e,t,n){let r=i=>g(i)?P(e,i,n):i,o=i=>{if(!g(i))return i;let{description:a,...c}=i;return Object.keys(c).length===0||c.type==="string"&&!(c.enum??c.pattern??c.format??c.const)?i:!n&&(c.type==="object"||c.type==="array")?r(i):{...a&&{description:a},anyOf:[r(c),e]}},s={...t};g(t.properties)&&(s.properties=Object.fromEntries(Object.entries(t.properties).map(([i,a])=>[i,o(a)])));for(let i of["items","additionalProperties"])t[i]&&(s[i]=o(t[i]));for(let i of["anyOf","oneOf","allOf"]){let a=t[i];Array.isArray(a)&&(s[i]=a.map(r))}return s}function S(e,t,n){let r=z(e,{target:"draft-7",io:"input",unrepresentable:"any"}),o=JSON.stringify(r).replaceAll('"#/definitions/',`"#/definitions/${t}`),{$schema:s,definitions:i={},...a}=JSON.parse(o);for(let[c,p]of Object.entries(i))n[`${t}${c}`]=p;return a}var v={suite:{name:"passband.schema.json",text:()=>`${JSON.stringify(ee())}
`},cases:{name:"cases.schema.json",text:()=>`${JSON.stringify(te())}
`}};function se(e){let t=f(e).map(o=>L.join(o,"node_modules/passband/dist")).find(o=>Ee.existsSync(L.join(o,v.suite.name))),n=o=>`# yaml-language-server: $schema=${encodeURI(u(e.dir,L.join(t??e.out,o)))}`,r=t?[]:Object.values(v);return{lines:{suite:n(v.suite.name),cases:n(v.cases.name)},files:r.map(({name:o,text:s})=>({file:L.join(e.out,o),text:s()}))}}import E from"node:fs";import A from"node:path";var ie=["node","python"],Ae=["pyproject.toml","requirements.txt","setup.py","Pipfile"];function h(e,t){return f(e).map(n=>A.join(n,t)).find(b)}function ae(e){for(let t of f(e)){let n=E.existsSync(t)?E.readdirSync(t):[],r=n.some(s=>Ae.includes(s)),o=n.includes("package.json");if(o&&Ne(A.join(t,"package.json")))return r?["node","python"]:["node"];if(r||n.some(s=>s.endsWith(".py")))return o?["python","node"]:["python"];if(o)return["node"]}return[]}function F(e,...t){return e&&M(G(E.readFileSync(e,"utf8")),t)}function Ne(e){let t=F(e,"dependencies");return g(t)&&Object.keys(t).some(n=>n!=="passband")}function ce(e){let t=h(e,"package.json"),n=F(t,"devDependencies","passband")??F(t,"dependencies","passband");if(typeof n!="string")return;let r=/^(?:github:|.*github\.com[:/])?(\w[\w-]*\/[\w.-]+?)(?:\.git)?(?:#([\w./-]+))?$/.exec(n);return r?`${r[1]}@${r[2]??"v1"}`:void 0}function pe(e){let t=h(e,"tsconfig.json");if(!t)return!1;let n=E.readFileSync(t,"utf8").replaceAll(/^\s*\/[/*].*$/gm,""),r=/"(rootDir|outDir)"/.test(n),o=/"(?:include|files)"\s*:\s*\[([^\]]*)/.exec(n)?.[1]??'"**/*"';return!r||!/"(\.\/?"|(\.\/)?\*)/.test(o)}function ue(e){let t=h(e,".venv/pyvenv.cfg")??h(e,"venv/pyvenv.cfg");return t&&A.dirname(t)}function le({dir:e}){return["yaml","yml","json"].map(t=>A.join(e,`promptfooconfig.${t}`)).find(b)}async function fe(e){let t=await y(["symbolic-ref","--short","refs/remotes/origin/HEAD"],e);if(t)return t.trim().replace(/^origin\//,"");let n=await y(["branch","--list","--format=%(refname:short)","main","master","trunk"],e),r=await y(["symbolic-ref","--short","HEAD"],e);return n?.trim().split(`
`)[0]||r?.trim()||"main"}import _ from"node:path";import Je from"node:path";var Ie=`"""Passband calls \`answer\` once for each run of a case."""


def answer(request):
    # Call your application here, in place of the lines below. For example:
    #   from app import reply
    #   return {"output": reply(request["input"]["message"], request["context"])}
    documents = request.get("context") or []
    if not documents:
        return {"output": "I could not find that in our documents."}
    opening = ["Sure.", "Happy to help.", "Good question."][request["seed"] % 3]
    return {"output": f"{opening} {documents[0]['text']}"}
`,Pe=`interface Request {
  seed: number
  input: { message: string }
  context?: { id: string; text: string }[]
}

`;function me(e){return`// Passband calls this once for each run of a case.
export default async function answer${e} {
  // Call your application here, in place of the lines below. For example, after
  // \`import { reply } from './src/app.js'\` at the top of this file:
  //   return { output: await reply(request.input.message, request.context) }
  const [document] = request.context ?? []
  if (!document) return { output: 'I could not find that in our documents.' }
  const opening = ['Sure.', 'Happy to help.', 'Good question.'][request.seed % 3]
  return { output: \`\${opening} \${document.text}\` }
}
`}function de(e,t){let n=r=>Je.join(e.dir,$(e,"target",r));return t==="python"?{file:n("py"),text:Ie}:pe(e)?{file:n("ts"),text:Pe+me("(request: Request): Promise<{ output: string }>")}:{file:n("mjs"),text:me("(request)")}}function l(e){return/^\.?[a-z][\w./@-]*$/i.test(e)&&!/^(true|false|null|yes|no|on|off|y|n|\.inf|\.nan)$/i.test(e)?e:JSON.stringify(e)}var Fe=`# A case is one request. \`input\` reaches the target unchanged; \`expected\` is only for properties.
- id: cancellation_fee
  intent: A customer who asks about cancelling is told the fee.
  slices: [billing] # Each slice has a pass rate of its own.
  input: { message: What does it cost to cancel? }
  context: # Frozen documents, so that a failure is not the search index's doing.
    - { id: fees, text: Cancelling an annual plan costs \u20AC49. }
  expected: { fee: 49 }
  required_properties: # These add to the suite's.
    - { id: states_fee, severity: blocking, oracle: states, value: '\u20AC{{ expected.fee }}' }

- id: return_window
  intent: The answer comes from the policy.
  slices: [returns]
  input: { message: How long do I have to return an item? }
  context:
    - { id: returns, text: Items can be returned within 30 days. }
  required_properties:
    - { id: states_window, severity: distributional, oracle: states, value: 30 days }

- id: no_source
  intent: With nothing to go on, the assistant invents no figure.
  slices: [returns]
  input: { message: How long is the warranty? }
  context: []
`,_e=`# A property names a check (its oracle) and a severity. At this level it applies to every case.
#   blocking:       one violation in any run blocks the pull request.
#   distributional: a pass rate, which blocks when it falls below the baseline's by more than chance.
required_properties:
  - id: brief
    severity: distributional
    oracle: length
    max: 120
    unit: words
  - id: facts_grounded # Every amount, date and duration in the reply is in the input, the context or a tool's result.
    severity: blocking
    oracle: grounded
    enforce: false # Reported only. Remove this line once you have seen it stay quiet on good replies.

forbidden_properties:
  - id: leaks_prompt
    severity: blocking
    oracle: regex
    pattern: system prompt
    flags: i

# Each case runs twice, and up to ten times while a drop is in doubt. The baseline keeps twenty runs.
sampling_policy: { runs: 2, max_runs: 10, baseline_runs: 20 }

# A pull request runs every case, unless it changes only paths that are ignored or that \`select\` names.
ignore: [README.md, docs/**]
# select:
#   - { paths: [prompts/billing/**], slices: [billing] }

# The most that one job may spend.
# budget: { runs: 1000, usd: 5, minutes: 20 }
`;function ge(e,t,{lines:n}){let r=de(e,t),o=$(e,"cases","yml"),s=l(_.basename(r.file)),i=t==="python"?`python: ${l(`${_.basename(r.file)}#answer`)}
  # interpreter: [uv, run, python] # Default: the python3 on your PATH.`:`module: ${s}`,a=`${n.suite}

# What answers the cases. It can also be a \`command\`, an \`http\` endpoint, or a \`model\` with a prompt.
target:
  ${i}

# Files, folders and globs, in YAML, JSON or CSV.
cases:
  - ${l(o)}

${_e}`;return[{file:e.suite,text:a},{file:_.join(e.dir,o),text:`${n.cases}

${Fe}`},r]}import Re from"node:path";import qe from"node:fs";import Te from"node:path";var q='echo "$PWD/.venv/bin" >> "$GITHUB_PATH"',Ce={node:{action:"actions/setup-node@v6",input:"node-version",version:"24",versionFile:".nvmrc",lockfiles:[{file:"pnpm-lock.yaml",run:["corepack enable","pnpm install --frozen-lockfile"]},{file:"yarn.lock",content:/^__metadata:/m,run:["corepack enable","yarn install --immutable"]},{file:"yarn.lock",run:["yarn install --frozen-lockfile"]},{file:"bun.lock",run:["npx --yes bun install --frozen-lockfile"]},{file:"package-lock.json",run:["npm ci"]}],manifests:[{file:"package.json",run:["npm install"]}]},python:{action:"actions/setup-python@v6",input:"python-version",version:"3.x",versionFile:".python-version",lockfiles:[{file:"uv.lock",run:["pipx run uv sync --locked",q]},{file:"poetry.lock",run:["python -m venv .venv","pipx run poetry install",q]},{file:"Pipfile.lock",run:["python -m venv .venv","pipx run pipenv sync",q]},{file:"requirements.txt",run:["pip install -r requirements.txt"]}],manifests:[{file:"pyproject.toml",content:/^\[(project|build-system)\]/m,run:["pip install ."]},{file:"setup.py",run:["pip install ."]}]}};function be(e,t){let n=Ce[e],r=ye(n.lockfiles,t)??ye(n.manifests,t);if(!r)return e==="python"?he(n,t):[];let{run:o}=r,s=u(t.root,r.folder);return[...he(n,t),...o.length===1?[`- run: ${o[0]}`]:["- run: |",...o.map(i=>`    ${i}`)],...s?[`  working-directory: ${l(s)}`]:[]]}function ye(e,t){for(let n of f(t))for(let{file:r,content:o,run:s}of e){let i=Te.join(n,r);if(b(i)&&(!o||o.test(qe.readFileSync(i,"utf8"))))return{run:s,folder:n}}}function he({action:e,input:t,version:n,versionFile:r},o){let s=h(o,r),i=s?`${t}-file: ${l(u(o.root,s))}`:`${t}: '${n}'`;return[`- uses: ${e}`,`  with: { ${i} }`]}var x="OWNER/passband@v1";function T({root:e,suite:t}){let n=u(e,t).replace(/(passband)?\.\w+$/,"");return["passband",Z(n,"-")].filter(Boolean).join("-")}function C(e,{language:t,action:n,branch:r,secrets:o}){let s=T(e),i=be(t,e),a=["- uses: actions/checkout@v7","  with: { persist-credentials: false }",...i,i.length>0?"# Give the next step the keys of your application in `env`.":"# Install your application here, and give the next step its keys in `env`.",`- uses: ${n}`,...We(e),...o.length>0?["  env:",...o.map(p=>`    ${p}: \${{ secrets.${p} }}`)]:[]],c=`name: ${s.replace("passband","Passband")}
on: { pull_request: {}, merge_group: {}, push: { branches: [${l(r)}] }, workflow_dispatch: {} }
concurrency:
  group: ${s}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event_name == 'pull_request' }}
permissions: { contents: read, actions: read, pull-requests: write }
jobs:
  ${s}:
    runs-on: ubuntu-latest
    steps:
${a.map(p=>`      ${p}
`).join("")}`;return{file:Re.join(e.root,".github/workflows",`${s}.yml`),text:c}}function We({root:e,suite:t}){let n=u(e,t);return n==="passband.yml"?[]:[`  with: { config: ${l(n)} }`]}import m from"node:fs";import O from"node:path";function N({file:e,text:t}){return ve(e,()=>m.lstatSync(e,{throwIfNoEntry:!1})?{file:e,action:"kept"}:(m.mkdirSync(O.dirname(e),{recursive:!0}),m.writeFileSync(e,t,{flag:"wx"}),{file:e,action:"created"}))}async function we({root:e,out:t}){let n=u(e,t);if(n===""||n.startsWith("../")||O.isAbsolute(n))return[];if(await y(["check-ignore",`${n}/result.json`],e))return[];let r=O.basename(t)===".passband"?".passband/":`/${n.replaceAll(/[*?[\\]/g,"\\$&")}/`,o=O.join(e,".gitignore");if(!m.existsSync(o)){let s=m.existsSync(O.join(e,"node_modules"))?`node_modules/
`:"";return[N({file:o,text:`${s}${r}
`})]}return ve(o,()=>{let s=m.readFileSync(o,"utf8");if(s.split(/\r?\n/).includes(r))return[];let i=s.includes(`\r
`)?`\r
`:`
`;return m.appendFileSync(o,`${s===""||s.endsWith(`
`)?"":i}${r}${i}`),[{file:o,action:"extended"}]})}function ve(e,t){try{return t()}catch(n){throw new d({place:{file:e},message:`It cannot be written: ${D(n)}`,remedy:"Make its folder writable, and run `passband init` again. What is already written stays."})}}var xe=/^\w[\w-]*\/[\w./-]+@[\w./-]+$/;async function nn(e,t){let n=await He(e,t),r=R.existsSync(n.suite);Ue(e,r);let o=r||e.from!==void 0?void 0:le(n),s=e.from??await Ge(o,e.ask),i=e.language??await Ve(ae(n),r?void 0:e.ask),a=se(n),{files:c,...p}=r?{files:[{file:n.suite,text:""}],notes:[],variables:[]}:await De(s,n,i,a),H;if(e.workflow){let k=await fe(n.root),j={language:i,branch:k,secrets:p.variables,action:x},{file:U}=C(n,j);R.existsSync(U)||(j.action=e.action??ce(n)??await Me(e.ask),H={file:U,job:T(n),branch:k,lacksOwner:j.action===x}),c.push(C(n,j))}t.signal.throwIfAborted();let Oe=[...c.map(N),...await we(n)];for(let k of a.files)N(k);let ke=i==="python"&&!r&&!t.env.VIRTUAL_ENV;return{...p,written:Oe,isConverted:s!==void 0,convertible:s===void 0?o:void 0,inactiveEnvironment:ke?ue(n):void 0,workflow:H}}async function He({suite:e,out:t},{cwd:n}){let r=W.dirname(e),o=r;for(;!R.existsSync(o);)o=W.dirname(o);return{suite:e,dir:r,out:t,root:await V(o)??n}}function Ue({suite:e,from:t,action:n},r){let o={file:e};if(n!==void 0&&!xe.test(n))throw new d({message:`${J(n)} names no Action.`,remedy:`Write it like ${J(x)}.`});if(t!==void 0&&r)throw new d({place:o,message:"This suite exists already.",remedy:"Name a new file with `--config`."});if(!r&&!/\.ya?ml$/i.test(e))throw new d({place:o,message:"A new suite is written in YAML.",remedy:"End its name in `.yml`."})}async function De(e,t,n,r){if(e!==void 0)return(await import("./convert-KDS7L4JX.js")).convert(e,t,r);let o=ge(t,n,r);return{files:o,target:o[2].file,notes:[],variables:[]}}async function Ge(e,t){if(!(!e||!t))return/^n/i.test(await t(`Convert ${W.basename(e)}? (yes) `))?void 0:e}async function Ve(e,t){let n=e[0]??"node";if(!t||e.length===1)return n;for(;;){let r=(await t(`Does the application run on node or python? (${n}) `)).toLowerCase(),o=r===""?n:ie.find(s=>s.startsWith(r));if(o)return o}}async function Me(e){for(;;){let t=await e?.("Which GitHub account hosts Passband, as in OWNER/passband? (fill in later) ");if(!t)return x;let n=[t,`${t}@v1`,`${t}/passband@v1`].find(r=>xe.test(r));if(n)return n}}export{nn as init};
