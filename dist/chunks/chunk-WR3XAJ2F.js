import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{vb as e,wd as r,yd as t}from"./chunk-ENI7Y7F4.js";function m(s){return e(s,{name:"result",format:r,schema:t,remedy:"Use the result.json that `passband run`, `baseline` or `merge` wrote."})}export{m as a};
