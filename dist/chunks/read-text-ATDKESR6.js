import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import"./chunk-23WUMEWT.js";import{u as o,v as r}from"./chunk-CHRQ4RXN.js";import"./chunk-736RZAST.js";import"./chunk-E3DBKUDD.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";export{r as readDecoded,o as readText};
