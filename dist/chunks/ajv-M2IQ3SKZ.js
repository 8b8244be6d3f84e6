import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a}from"./chunk-OT72FVKL.js";import"./chunk-YZUL4KNI.js";import"./chunk-OG6IMPAS.js";import"./chunk-JXMFF5OB.js";export default a();
