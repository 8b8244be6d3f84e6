import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{c as t}from"./chunk-LWWURYUX.js";function n(o){return JSON.parse(JSON.stringify(t(o)))}export{n as a};
