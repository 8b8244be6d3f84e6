import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a,b,c}from"./chunk-5NI2UPUQ.js";import"./chunk-JXMFF5OB.js";export{b as PriorityQueue,a as TimeoutError,c as default};
