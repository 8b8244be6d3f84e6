import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
function o({environment:e}){return(e.mode??"live")==="live"}export{o as a};
