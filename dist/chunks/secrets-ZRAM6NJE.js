import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import"./chunk-23WUMEWT.js";import"./chunk-3JW242O2.js";import{g as o,h as r,i as m,j as p}from"./chunk-UJRVH2GV.js";import"./chunk-E3DBKUDD.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";export{o as MASK,p as holdsSecret,m as secretPattern,r as secretsIn};
