import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{b as t}from"./chunk-HIJTNZIO.js";function n(o){return JSON.parse(JSON.stringify(t(o)))}export{n as a};
