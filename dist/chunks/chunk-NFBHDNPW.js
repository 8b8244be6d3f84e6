import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{Ed as o,dg as t}from"./chunk-AR2X745T.js";async function s(r,i,e){return t(await o("baseline",r,i,e))}export{s as a};
