import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a as t}from"./chunk-4BHSDVCT.js";function p(s,e,{flags:o,out:i,terminal:m}){let r={...o,out:i,cases:o.case,slices:o.slice,moveAnchor:o.anchor};return t(s,e,r,m.host.cwd)}export{p as a};
