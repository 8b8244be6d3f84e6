import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{rb as e,rd as r,td as t}from"./chunk-AR2X745T.js";function m(s){return e(s,{name:"result",format:r,schema:t,remedy:"Use the result.json that `passband run`, `baseline` or `merge` wrote."})}export{m as a};
