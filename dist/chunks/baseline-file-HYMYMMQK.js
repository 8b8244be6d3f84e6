import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import{a as o,b as r,c as m}from"./chunk-4655JUML.js";import"./chunk-23WUMEWT.js";import"./chunk-3JW242O2.js";import"./chunk-UJRVH2GV.js";import"./chunk-E3DBKUDD.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";export{o as BASELINE_FILE,r as readBaseline,m as writeBaseline};
