import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
var o=class extends Error{problems;constructor(t){let n=[t].flat();super(n.map(s=>m(s)).join(`
`)),this.name="UsageError",this.problems=n}};function m({place:e,message:t,remedy:n},s=r=>r){let r=e&&[s(e.file),e.line,e.column].filter(i=>i!==void 0).join(":");return`${r?`${r} `:""}${t}
  ${n}`}function l(e){return e instanceof Error?e.message:String(e)}export{o as a,m as b,l as c};
