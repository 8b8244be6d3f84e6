import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{b as a,c as b,d as c,e as d,f as e}from"./chunk-ZAQWWFJC.js";import"./chunk-JXMFF5OB.js";export{a as convertPathToPattern,b as escapePath,d as glob,e as globSync,c as isDynamicPattern};
