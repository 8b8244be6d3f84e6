import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a,b,c,d,e}from"./chunk-GWBCVN54.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";export{a as convertPathToPattern,b as escapePath,d as glob,e as globSync,c as isDynamicPattern};
