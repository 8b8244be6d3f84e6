import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{nb as e,ne as r,pe as t}from"./chunk-CHRQ4RXN.js";function m(s){return e(s,{name:"result",format:r,schema:t,remedy:"Use the result.json that `passband run`, `baseline` or `merge` wrote."})}export{m as a};
