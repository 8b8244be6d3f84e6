import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
var i="calibration.json",s=1;function o({items:e,agreed:n,errors:t,min_agreement:r}){return t===e?"error":r===void 0||n/e>=r?"pass":(n+t)/e>=r?"error":"block"}export{i as a,s as b,o as c};
