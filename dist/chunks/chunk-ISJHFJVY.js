import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{ge as r,ib as e,ie as t}from"./chunk-3JW242O2.js";function m(s){return e(s,{name:"result",format:r,schema:t,remedy:"Use the result.json that `passband run`, `baseline` or `merge` wrote."})}export{m as a};
