import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{Le as t,zc as o}from"./chunk-3JW242O2.js";async function s(r,i,e){return t(await o("baseline",r,i,e))}export{s as a};
