import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{Jd as o,ig as t}from"./chunk-ENI7Y7F4.js";async function s(r,i,e){return t(await o("baseline",r,i,e))}export{s as a};
