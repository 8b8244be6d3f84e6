import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{b as e}from"./chunk-E3DBKUDD.js";import s from"node:path";var a=200;function g(r,o){let t=r.slice(0,a).map(i=>e(i,m=>c(m,o))),n=r.length-t.length;return[...t,...n>0?[`\u2026 and ${n} more problems.`]:[]].join(`
`)}function c(r,o){let t=s.relative(o,r);return t===""||t.startsWith(`..${s.sep}..`)?r:t}export{g as a,c as b};
