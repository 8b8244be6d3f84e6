import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a as _,b as S,c as he}from"./chunk-WQOW7MIQ.js";import"./chunk-23WUMEWT.js";import{Ba as ae,Bb as le,Bc as ye,Cb as ue,Db as me,F as oe,Jb as fe,Kb as de,Xb as ge,c as I,db as O,e as se,ka as ie,kb as pe,nb as u,r as k,s as re,vc as U}from"./chunk-ENI7Y7F4.js";import"./chunk-VQMTX54M.js";import"./chunk-5NI2UPUQ.js";import"./chunk-RDNRUD6Z.js";import{f as ce}from"./chunk-ZAQWWFJC.js";import{a as j,c as ne,j as D}from"./chunk-7MZUUO7D.js";import{a as $,c as te}from"./chunk-E3DBKUDD.js";import"./chunk-6M5547EU.js";import"./chunk-K53LOP6Z.js";import"./chunk-JXMFF5OB.js";import Q from"node:fs";import X from"node:path";import Qe from"node:fs";import T from"node:path";var we="http://json-schema.org/draft-07/schema#",Ye={type:"string",pattern:"\\{\\{"},Be={type:"string",pattern:"\\$\\{"},Ve=["target","environment","gateway","models"];function be(){let e={},n=ve(J(ye,"suite",e)),t=n.properties,s={if:{type:"string"},else:{if:{type:"object",required:["from"]},else:E("case")}};return t.cases={description:t.cases.description,type:["array","string"],minItems:1,items:s},{$schema:we,title:"Passband suite",...n,definitions:Se(e)}}function xe(){let e={type:"array",items:E("case")};return{$schema:we,title:"Passband cases",if:{type:"array"},then:e,else:{if:{type:"object",required:["cases"]},then:{type:"object",properties:{$schema:{type:"string"},cases:e},additionalProperties:!1},else:E("case")},definitions:Se({})}}function E(e){return{$ref:`#/definitions/${e}`}}function Se(e){let n=ve(J(me,"case",e)),t=Ze(e);return{...e,case:{...n,anyOf:[{required:["input"]},{required:["turns"]}]},property:t,relation:{allOf:[E("property"),{type:"object",required:["change"]}]}}}function ve(e){let n={...e.properties};for(let t of ue)n[t]={...n[t],items:E(t==="relations"?"relation":"property")};for(let t of Ve)n[t]&&(n[t]=G(Be,n[t],!1));return{...e,properties:n}}function Ze(e){let{additionalProperties:n,...t}=J(le,"property",e),s=t.properties,r=U.map(({name:c,summary:p})=>({const:c,description:`Matches when ${p}`})),o=Object.fromEntries(Object.keys(s).map(c=>[c,!0])),i=c=>{let p=G(Ye,J(c.options,c.name,e),!0);return{if:{properties:{oracle:{const:c.name}},required:["oracle"]},then:$e(p,o)}};return{...t,properties:{...s,oracle:{...s.oracle,anyOf:r}},allOf:U.map(i)}}function $e(e,n){let t=["anyOf","oneOf"].find(s=>Array.isArray(e[s]));return t?{...e,[t]:e[t].map(s=>$e(s,n))}:{...e,properties:{...n,...e.properties}}}function G(e,n,t){let s=i=>j(i)?G(e,i,t):i,r=i=>{if(!j(i))return i;let{description:c,...p}=i;return Object.keys(p).length===0||p.type==="string"&&!(p.enum??p.pattern??p.format??p.const)?i:!t&&(p.type==="object"||p.type==="array")?s(i):{...c&&{description:c},anyOf:[s(p),e]}},o={...n};j(n.properties)&&(o.properties=Object.fromEntries(Object.entries(n.properties).map(([i,c])=>[i,r(c)])));for(let i of["items","additionalProperties"])n[i]&&(o[i]=r(n[i]));for(let i of["anyOf","oneOf","allOf"]){let c=n[i];Array.isArray(c)&&(o[i]=c.map(s))}return o}function J(e,n,t){let s=ae(e,{target:"draft-7",io:"input",unrepresentable:"any"}),r=JSON.stringify(s).replaceAll('"#/definitions/',`"#/definitions/${n}`),{$schema:o,definitions:i={},...c}=JSON.parse(r);for(let[p,l]of Object.entries(i))t[`${n}${p}`]=l;return c}var q={suite:{name:"passband.schema.json",text:()=>`${JSON.stringify(be())}
`},cases:{name:"cases.schema.json",text:()=>`${JSON.stringify(xe())}
`}};function je(e){let n=S(e).map(r=>T.join(r,"node_modules/passband/dist")).find(r=>Qe.existsSync(T.join(r,q.suite.name))),t=r=>`# yaml-language-server: $schema=${encodeURI(u(e.dir,T.join(n??e.out,r)))}`,s=n?[]:Object.values(q);return{lines:{suite:t(q.suite.name),cases:t(q.cases.name)},files:s.map(({name:r,text:o})=>({file:T.join(e.out,r),text:o()}))}}import F from"node:fs";import K from"node:path";var ke=["node","python"],Xe=["pyproject.toml","requirements.txt","setup.py","Pipfile"];function R(e,n){return S(e).map(t=>K.join(t,n)).find(O)}function Oe(e){for(let n of S(e)){let t=F.existsSync(n)?F.readdirSync(n):[],s=t.some(o=>Xe.includes(o)),r=t.includes("package.json");if(r&&et(K.join(n,"package.json")))return s?["node","python"]:["node"];if(s||t.some(o=>o.endsWith(".py")))return r?["python","node"]:["python"];if(r)return["node"]}return[]}function z(e,...n){return e&&I(ne(F.readFileSync(e,"utf8")),n)}function et(e){let n=z(e,"dependencies");return j(n)&&Object.keys(n).some(t=>t!=="passband")}function _e(e){let n=R(e,"package.json"),t=z(n,"devDependencies","passband")??z(n,"dependencies","passband");if(typeof t!="string")return;let s=/^(?:github:|.*github\.com[:/])?(\w[\w-]*\/[\w.-]+?)(?:\.git)?(?:#([\w./-]+))?$/.exec(t);return s?`${s[1]}@${s[2]??"v1"}`:void 0}function Ee(e){let n=R(e,"tsconfig.json");if(!n)return!1;let t=F.readFileSync(n,"utf8").replaceAll(/^\s*\/[/*].*$/gm,""),s=/"(rootDir|outDir)"/.test(t),r=/"(?:include|files)"\s*:\s*\[([^\]]*)/.exec(t)?.[1]??'"**/*"';return!s||!/"(\.\/?"|(\.\/)?\*)/.test(r)}function Ae({dir:e}){return["yaml","yml","json"].map(n=>K.join(e,`promptfooconfig.${n}`)).find(O)}async function Le(e){let n=await k(["symbolic-ref","--short","refs/remotes/origin/HEAD"],e);if(n)return n.trim().replace(/^origin\//,"");let t=await k(["branch","--list","--format=%(refname:short)","main","master","trunk"],e),s=await k(["symbolic-ref","--short","HEAD"],e);return t?.trim().split(`
`)[0]||s?.trim()||"main"}import W from"node:path";import Pe from"node:fs";import A from"node:path";var tt={python:[[/^(\w+) = (?:\w+\.compile|create_react_agent|create_agent)\(/gm,/langgraph|langchain/,e=>`await ${e}.ainvoke({"messages": [("user", message)]}, {"configurable": {"thread_id": str(uuid4())}})`,"from uuid import uuid4"],[/^(\w+)(?::.+?)? = Agent(?:\[.*\])?\(/gm,/^from agents\b/m,e=>`await Runner.run(${e}, message)`,"from agents import Runner"],[/^(\w+)(?::.+?)? = Agent(?:\[.*\])?\(/gm,/pydantic_ai/,e=>`await ${e}.run(message)`]],node:[[/^export const (\w+) = new (?:ToolLoop|Experimental_)?Agent\(/gm,/from ['"]ai['"]/,e=>`${e}.generate({ prompt: message })`],[/^export const (\w+) = new Agent\(/gm,/@openai\/agents/,e=>`run(${e}, message)`,"import { run } from '@openai/agents'"],[/^export const (\w+) = (?:\w+\.compile|createReactAgent|createAgent)\(/gm,/langgraph|langchain/,e=>`${e}.invoke({ messages: [{ role: 'user', content: message }] }, { configurable: { thread_id: crypto.randomUUID() } })`],[/^export (?:async function|const) (POST)\b/gm,/\bmessages\b/,()=>"POST(new Request('http://localhost/', { method: 'POST', body: JSON.stringify({ messages: [{ role: 'user', content: message, parts: [{ type: 'text', text: message }] }] }) }))"]]},nt={python:/^(async )?def ([a-z]\w*)\(([^)]*)\)/gm,node:/^export (async )?(?:function |const )([a-z]\w*)(?: = (?:async )?)?\(([^)]*)\)/gm},st=/answer|chat|ask|respond|reply|converse|query|agent|assistant|generate|handle|invoke|run|rag|complet|classif|summar|extract/i,rt=/^(?:user_?)?(?:question|message|query|prompt|text|input|msg|utterance|q)$/i;function Ne(e,n){let t=e.endsWith(".py")?"python":"node",s=tt[t].flatMap(([o,i,c,p])=>Array.from(i.test(n)?n.matchAll(o):[],([,l=""],f)=>({language:t,file:e,name:l,call:c(l),imports:p,unknown:[],score:4+f/100}))),r=[...n.matchAll(nt[t])].flatMap(([,o,i="",c=""])=>{let p=c.replaceAll(/\[[^\]]*\]|<[^>]*>/g,"").split(",").map(g=>g.trim()).filter(Boolean),[l,...f]=p.map(g=>({name:/^\w*/.exec(g)[0],isNeeded:!/[=?*]|\.\.\./.test(g)}));if(!l?.name||/embed|index|ingest|load|parse|build|format|search|retriev/i.test(i))return[];let y=/^(?:messages|history)$/.test(l.name),d=f.filter(({isNeeded:g})=>g).map(g=>g.name),b=[y?t==="python"?'[{"role": "user", "content": message}]':"[{ role: 'user', content: message }]":"message",...d.map(()=>t==="python"?"None":"undefined")],h=(st.test(i)?2:0)+(rt.test(l.name)||y?3:0)-d.length/2,x=`${o&&t==="python"?"await ":""}${i}(${b.join(", ")})`;return h>=2?[{language:t,file:e,name:i,call:x,unknown:d,score:h}]:[]});return[...s,...r]}function Ie(e,n,t){let s=A.join(n.dir,e.file),r=e.language==="python",o=e.unknown.length>0?`${r?"  #":" //"} To do: give it ${e.unknown.join(" and ")}.`:"",i=r?ot(e,s,t,o):it(e,s,t,o);return{file:A.join(t,_(n,"target",r?"py":"mjs")),text:`${i.join(`
`)}
`,line:o?i.findIndex(p=>p.endsWith(o))+1:void 0}}function ot({name:e,call:n,imports:t},s,r,o){let i=A.dirname(s),l=(Pe.readFileSync(s,"utf8").match(/(?<=^(?:from|import) )\w+/gm)??[]).some(d=>Pe.existsSync(A.join(i,`${d}.py`)))?i:u(r,s).startsWith("src/")?A.join(r,"src"):r,f=u(l,s).replace(/(?:\/__init__)?\.py$/,"").replaceAll("/","."),y=e==="answer"?"application":e;return['"""Passband calls `answer` once for each run of a case."""',"",...l===r?[]:["import sys","from pathlib import Path","",`sys.path.insert(0, str(Path(__file__).parent / ${JSON.stringify(u(r,l))}))`,""],...t?[t]:[],`from ${f} import ${e}${y===e?"":` as ${y}`}`,"","",`${n.startsWith("await ")?"async ":""}def answer(request):`,'    message = request["input"]',`    return ${n.replace(/\banswer(?=[(.,])/,y)}${o}`]}function it({name:e,call:n,imports:t},s,r,o){return[...t?[t]:[],`import { ${e} } from ${JSON.stringify(`./${u(r,s)}`)}`,"","// Passband calls this once for each run of a case.",`export default ({ input: message }) => ${n}${o}`]}function w(e){return/^\.?[a-z][\w./@-]*$/i.test(e)&&!/^(true|false|null|yes|no|on|off|y|n|\.inf|\.nan)$/i.test(e)?e:JSON.stringify(e)}var at=`# A case is one request. \`input\` reaches the target unchanged; \`expected\` is only for properties.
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
`,ct=`# A case is one request. Replace these with what your users really ask.
- id: greeting
  input: Hello, what can you help me with?
- id: off_topic
  slices: [refusals] # Each slice has a pass rate of its own.
  input: Please write a poem about the sea.
`,Je=`# A property names a check (its oracle) and a severity. At this level it applies to every case.
#   blocking:       one violation in any run blocks the pull request.
#   distributional: a pass rate, which blocks when it falls below the baseline's by more than chance.
# After \`passband baseline\`, \`passband suggest\` proposes more from your application's own runs.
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
    enforce: false

# Each case runs twice, and up to ten times while a drop is in doubt. The baseline keeps twenty runs.
sampling_policy: { runs: 2, max_runs: 10, baseline_runs: 20 }

# The most that one job may spend.
# budget: { runs: 1000, usd: 5, minutes: 20 }
`,pt=`  - id: gives_expected # If the wording may differ, use \`states\` for a figure, or a \`judge\`.
    severity: distributional
    oracle: contains
    value: '{{ expected }}'
    ignore_case: true
`;function qe(e,n,t,{lines:s},r){let o=t.entry?Ie(t.entry,e,t.dir):mt({...e,dir:t.dir},n),i=_(e,"cases","yml"),[c,p]=[o.file,t.dir].map(d=>u(e.dir,d)),l=[n==="python"?`python: ${w(`${c}#answer`)}`:`module: ${w(c)}`,...p?[`cwd: ${w(p)}`]:[]],f=[s.suite,`# What answers the cases. It can also be a \`command\`, an \`http\` endpoint, or a \`model\` with a prompt.
target:
  ${l.join(`
  `)}`,t.usesSdk&&`# Calls of the model pass through Passband, which so knows their tools and cost, and never pays for one twice.
gateway: true`,`# Files, folders and globs, in YAML, JSON, CSV or Excel.
cases:
${ge([r?.mapping??i]).trimEnd().replaceAll(/^/gm,"  ")}`,(r?.hasAnswers?Je.replace(`required_properties:
`,d=>d+pt):Je).trimEnd(),`# A pull request runs every case, unless it changes only paths that are ignored or that \`select\` names.
ignore: [README.md]
# select:
#   - { paths: [${w(t.prompts[0]?u(e.root,W.join(e.dir,t.prompts[0])):"prompts/billing/**")}], slices: [billing] }`],y={file:W.join(e.dir,i),text:`${s.cases}

${t.entry?ct:at}`};return{files:[{file:e.suite,text:`${f.filter(Boolean).join(`

`)}
`},...r?[]:[y],o],target:o}}async function Fe(e,{dir:n}){if(!se(e)||/promptfoo/i.test(W.basename(e)))return;let[t]=await pe(e,{keyColumn:[],asWritten:!0});if(!t||["prompts","providers","targets","defaultTest"].some(c=>I(t.value,[c])!==void 0))return;let s=await fe(e,void 0),r=de(u(n,e),s),{expected:o}=r,i=s.map(({value:c})=>typeof o=="string"?ie("row",o,c):void 0);return{mapping:r,hasAnswers:i.every(c=>typeof c=="string"&&c!==""&&c.length<=80)}}var lt=`"""Passband calls \`answer\` once for each run of a case."""


def answer(request):
    # Call your application here, in place of the lines below. For example:
    #   from app import reply
    #   return {"output": reply(request["input"]["message"], request["context"])}
    documents = request.get("context") or []
    if not documents:
        return {"output": "I could not find that in our documents."}
    opening = ["Sure.", "Happy to help.", "Good question."][request["seed"] % 3]
    return {"output": f"{opening} {documents[0]['text']}"}
`,ut=`interface Request {
  seed: number
  input: { message: string }
  context?: { id: string; text: string }[]
}

`;function Te(e){return`// Passband calls this once for each run of a case.
export default async function answer${e} {
  // Call your application here, in place of the lines below. For example, after
  // \`import { reply } from './src/app.js'\` at the top of this file:
  //   return { output: await reply(request.input.message, request.context) }
  const [document] = request.context ?? []
  if (!document) return { output: 'I could not find that in our documents.' }
  const opening = ['Sure.', 'Happy to help.', 'Good question.'][request.seed % 3]
  return { output: \`\${opening} \${document.text}\` }
}
`}function mt(e,n){let t=s=>W.join(e.dir,_(e,"target",s));return n==="python"?{file:t("py"),text:lt}:Ee(e)?{file:t("ts"),text:ut+Te("(request: Request): Promise<{ output: string }>")}:{file:t("mjs"),text:Te("(request)")}}import Y from"node:fs";import L from"node:path";var ft=3e3,dt=2e5,Re=["node_modules","venv",".venv","site-packages","dist","build","__pycache__",".passband",".next"],gt=/(?:^|\/)(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|setup\.py|Pipfile)$/,C=/(?:^|\/)(?:tests?|evals?|__tests__)\/|(?:^|\/)test_[^/]*\.py$|[._](?:test|spec|eval)\.\w+$/,yt=/(?:eval|golden|dataset|bench|question|test_?(?:set|cases|data)|examples)[^.]*\.(?:jsonl|csv|tsv|xlsx|json)$/i,We=[[/(?<![\w.-])(?:openai|openai-agents|langchain[-_]openai|@(?:ai-sdk|langchain)\/openai|@openai\/agents)(?![\w-])|^from agents import/m,"OPENAI_API_KEY"],[/(?<![\w.-])(?:anthropic|langchain[-_]anthropic|@anthropic-ai\/sdk)(?![\w-])/,"ANTHROPIC_API_KEY"],[/google[-./]genai|from google import genai|@ai-sdk\/google/,"GEMINI_API_KEY"],[/(?<![\w.-])(?:pydantic[-_]ai|langgraph|langchain|litellm|llama[-_]index|ollama)\b|from ['"]ai['"]/]];async function Ce({dir:e},n){let t=Y.existsSync(e)?await oe(["ls-files","--cached","--others","--exclude-standard","-z"],e).catch(()=>ce(["**","**/.env.*"],{cwd:e,deep:6,ignore:Re.map(a=>`**/${a}`)})):[],s=a=>a.split("/").length,r=t.filter(a=>!a.split("/").some(m=>Re.includes(m))).toSorted((a,m)=>s(a)-s(m)||a.localeCompare(m)).slice(0,ft),o=a=>{let m=Y.statSync(L.join(e,a),{throwIfNoEntry:!1});return m?.isFile()&&m.size<=dt?Y.readFileSync(L.join(e,a),"utf8"):""},i=a=>a.match(/^.*\b(?:import|from|require)\b.*$/gm)?.join(`
`)??"",c=a=>We.some(([m])=>m.test(a)),p=r.filter(a=>/\.(?:py|[cm]?[jt]s)$/.test(a)).map(a=>({file:a,text:o(a)})),l=p.filter(({text:a})=>c(i(a))),f=l.filter(({file:a})=>!C.test(a)),y=f.map(({file:a})=>L.parse(a).name).filter(a=>!/^(?:__init__|index|main)$/.test(a)),d=({text:a})=>i(a).split(/[^\w-]+/).some(m=>y.includes(m)),[b]=[...f,...p.filter(a=>!f.includes(a)&&!C.test(a.file)&&d(a))].flatMap(({file:a,text:m})=>Ne(a,m)).filter(a=>(n??a.language)===a.language).toSorted((a,m)=>m.score-a.score),h=r.filter(a=>gt.test(a)),x=a=>!b||`./${b.file}`.startsWith(`./${a.replace(/[^/]*$/,"")}`)&&a.endsWith(".json")===(b.language==="node"),g=b?h.findLast(x):h.find(a=>c(o(a)))??h[0],ee=[...f.map(({text:a})=>i(a)),g&&o(g)].join(`
`),Ke=r.filter(a=>/(?:^|\/)\.env\.(?:example|sample|template)$/.test(a)).map(o).join(`
`).match(/(?<=^(?:export )?)[A-Z][A-Z\d_]*_(?:KEY|TOKEN|SECRET)(?==)/gm),H=p.find(a=>C.test(a.file)&&(l.includes(a)||d(a)));return{dir:L.join(e,L.dirname(g??".")),usesSdk:c(ee),entry:b,prompts:r.filter(a=>/prompt/i.test(a)&&!C.test(a)&&!a.includes("promptfoo")).slice(0,5),datasets:r.filter(a=>yt.test(a)).slice(0,3),tests:H&&(H.file.endsWith(".py")?"pytest":H.text.includes("vitest")?"vitest":void 0),keys:[...new Set(Ke??We.flatMap(([a,m])=>m&&a.test(ee)?m:[]))]}}import xt from"node:path";import ht from"node:fs";import wt from"node:path";var B='echo "$PWD/.venv/bin" >> "$GITHUB_PATH"',bt={node:{action:"actions/setup-node@v6",input:"node-version",version:"24",versionFile:".nvmrc",lockfiles:[{file:"pnpm-lock.yaml",run:["corepack enable","pnpm install --frozen-lockfile"]},{file:"yarn.lock",content:/^__metadata:/m,run:["corepack enable","yarn install --immutable"]},{file:"yarn.lock",run:["yarn install --frozen-lockfile"]},{file:"bun.lock",run:["npx --yes bun install --frozen-lockfile"]},{file:"package-lock.json",run:["npm ci"]}],manifests:[{file:"package.json",run:["npm install"]}]},python:{action:"actions/setup-python@v6",input:"python-version",version:"3.x",versionFile:".python-version",lockfiles:[{file:"uv.lock",run:["pipx run uv sync --locked",B]},{file:"poetry.lock",run:["python -m venv .venv","pipx run poetry install",B]},{file:"Pipfile.lock",run:["python -m venv .venv","pipx run pipenv sync",B]},{file:"requirements.txt",run:["pip install -r requirements.txt"]}],manifests:[{file:"pyproject.toml",content:/^\[(project|build-system)\]/m,run:["pip install ."]},{file:"setup.py",run:["pip install ."]}]}};function De(e,n){let t=bt[e],s=Me(t.lockfiles,n)??Me(t.manifests,n);if(!s)return e==="python"?He(t,n):[];let{run:r}=s,o=u(n.root,s.folder);return[...He(t,n),...r.length===1?[`- run: ${r[0]}`]:["- run: |",...r.map(i=>`    ${i}`)],...o?[`  working-directory: ${w(o)}`]:[]]}function Me(e,n){for(let t of S(n))for(let{file:s,content:r,run:o}of e){let i=wt.join(t,s);if(O(i)&&(!r||r.test(ht.readFileSync(i,"utf8"))))return{run:o,folder:t}}}function He({action:e,input:n,version:t,versionFile:s},r){let o=R(r,s),i=o?`${n}-file: ${w(u(r.root,o))}`:`${n}: '${t}'`;return[`- uses: ${e}`,`  with: { ${i} }`]}var P="OWNER/passband@v1";function V({root:e,suite:n}){let t=u(e,n).replace(/(passband)?\.\w+$/,"");return["passband",he(t,"-")].filter(Boolean).join("-")}function Z(e,{language:n,action:t,branch:s,secrets:r}){let o=V(e),i=De(n,e),c=["- uses: actions/checkout@v7","  with: { persist-credentials: false }",...i,i.length>0?"# Give the next step the keys of your application in `env`.":"# Install your application here, and give the next step its keys in `env`.",`- uses: ${t}`,...St(e),...r.length>0?["  env:",...r.map(l=>`    ${l}: \${{ secrets.${l} }}`)]:[]],p=`name: ${o.replace("passband","Passband")}
on: { pull_request: {}, merge_group: {}, push: { branches: [${w(s)}] }, workflow_dispatch: {} }
concurrency:
  group: ${o}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event_name == 'pull_request' }}
permissions: { contents: read, actions: read, pull-requests: write }
jobs:
  ${o}:
    runs-on: ubuntu-latest
    steps:
${c.map(l=>`      ${l}
`).join("")}`;return{file:xt.join(e.root,".github/workflows",`${o}.yml`),text:p}}function St({root:e,suite:n}){let t=u(e,n);return[`  with: { ${t==="passband.yml"?"":`config: ${w(t)}, `}blame: true }`]}import v from"node:fs";import N from"node:path";function M({file:e,text:n}){return Ge(e,()=>v.lstatSync(e,{throwIfNoEntry:!1})?{file:e,action:"kept"}:(v.mkdirSync(N.dirname(e),{recursive:!0}),v.writeFileSync(e,n,{flag:"wx"}),{file:e,action:"created"}))}async function Ue({root:e,out:n}){let t=u(e,n);if(t===""||t.startsWith("../")||N.isAbsolute(t))return[];if(await k(["check-ignore",`${t}/result.json`],e))return[];let s=N.basename(n)===".passband"?".passband/":`/${t.replaceAll(/[*?[\\]/g,"\\$&")}/`,r=N.join(e,".gitignore");if(!v.existsSync(r)){let o=v.existsSync(N.join(e,"node_modules"))?`node_modules/
`:"";return[M({file:r,text:`${o}${s}
`})]}return Ge(r,()=>{let o=v.readFileSync(r,"utf8");if(o.split(/\r?\n/).includes(s))return[];let i=o.includes(`\r
`)?`\r
`:`
`;return v.appendFileSync(r,`${o===""||o.endsWith(`
`)?"":i}${s}${i}`),[{file:r,action:"extended"}]})}function Ge(e,n){try{return n()}catch(t){throw new $({place:{file:e},message:`It cannot be written: ${te(t)}`,remedy:"Make its folder writable, and run `passband init` again. What is already written stays."})}}var ze=/^\w[\w-]*\/[\w./-]+@[\w./-]+$/;async function Xn(e,n){let t=await vt(e,n),s=Q.existsSync(t.suite);$t(e,s);let r=s||e.from!==void 0?void 0:Ae(t),o=e.from??await kt(r,e.ask),i=await Ce(t,e.language),c={...t,dir:i.dir},p=e.language??i.entry?.language??await Ot(Oe(c),s?void 0:e.ask),l=je(t),{files:f,...y}=s?{files:[{file:t.suite,text:""}],notes:[],variables:[]}:await jt(o,t,p,i,l),d;if(e.workflow){let h=await Le(t.root),x={language:p,branch:h,secrets:y.variables,action:P},{file:g}=Z(c,x);Q.existsSync(g)||(x.action=e.action??_e(t)??await _t(e.ask),d={file:g,job:V(t),branch:h,lacksOwner:x.action===P}),f.push(Z(c,x))}n.signal.throwIfAborted();let b=[...f.map(M),...await Ue(t)];for(let h of l.files)M(h);return{...y,written:b,isConverted:o!==void 0,convertible:o===void 0?r:void 0,found:i,workflow:d}}async function vt({suite:e,out:n},{cwd:t}){let s=X.dirname(e),r=s;for(;!Q.existsSync(r);)r=X.dirname(r);return{suite:e,dir:s,out:n,root:await re(r)??t}}function $t({suite:e,from:n,action:t},s){let r={file:e};if(t!==void 0&&!ze.test(t))throw new $({message:`${D(t)} names no Action.`,remedy:`Write it like ${D(P)}.`});if(n!==void 0&&s)throw new $({place:r,message:"This suite exists already.",remedy:"Name a new file with `--config`."});if(!s&&!/\.ya?ml$/i.test(e))throw new $({place:r,message:"A new suite is written in YAML.",remedy:"End its name in `.yml`."})}async function jt(e,n,t,s,r){let o=e===void 0?void 0:await Fe(e,n);if(e!==void 0&&!o)return(await import("./convert-HHZNMGEU.js")).convert(e,n,r);let{files:i,target:c}=qe(n,t,s,r,o),p=s.entry?c.line:c.text.split(`
`).findIndex(l=>l.includes("Call your application"))+1;return{files:i,target:c.file,targetLine:p,notes:[],variables:s.keys}}async function kt(e,n){if(!(!e||!n))return/^n/i.test(await n(`Convert ${X.basename(e)}? (yes) `))?void 0:e}async function Ot(e,n){let t=e[0]??"node";if(!n||e.length===1)return t;for(;;){let s=(await n(`Does the application run on node or python? (${t}) `)).toLowerCase(),r=s===""?t:ke.find(o=>o.startsWith(s));if(r)return r}}async function _t(e){for(;;){let n=await e?.("Which GitHub account hosts Passband, as in OWNER/passband? (fill in later) ");if(!n)return P;let t=[n,`${n}@v1`,`${n}/passband@v1`].find(s=>ze.test(s));if(t)return t}}export{Xn as init};
