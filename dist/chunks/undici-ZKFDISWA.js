import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a}from"./chunk-HSHH2AMT.js";import"./chunk-JXMFF5OB.js";export default a();
