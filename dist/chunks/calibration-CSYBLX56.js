import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a as o,b as r,c as m}from"./chunk-UWHURF4S.js";import"./chunk-23WUMEWT.js";import"./chunk-CHRQ4RXN.js";import"./chunk-736RZAST.js";import"./chunk-E3DBKUDD.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";export{o as CALIBRATION_FILE,r as CALIBRATION_FORMAT,m as verdictOn};
