import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
import"./chunk-23WUMEWT.js";import{Oa as o,Pa as r,Qa as m}from"./chunk-CHRQ4RXN.js";import"./chunk-736RZAST.js";import"./chunk-E3DBKUDD.js";import"./chunk-GR7R4RJH.js";import"./chunk-JXMFF5OB.js";export{o as fillTemplates,m as templateIssues,r as templatesIn};
