import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{Ld as o}from"./chunk-3JW242O2.js";function p(r,u){let t=({failed:s,runs:e})=>({passed:e-s,runs:e}),{fewest:i,mass:a}=o({base:t(u),head:t(r)}),m=a.slice(r.failed-i).reduce((s,e)=>s+e,0);return{p:Math.min(1,m),least:a.at(-1)}}export{p as a};
