import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a,b,c}from"./chunk-PG6EI5ZU.js";import"./chunk-JXMFF5OB.js";export{b as XMLBuilder,a as XMLParser,c as XMLValidator};
