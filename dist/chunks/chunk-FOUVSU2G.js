import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{Fc as o,Ue as t}from"./chunk-CHRQ4RXN.js";async function s(r,i,e){return t(await o("baseline",r,i,e))}export{s as a};
