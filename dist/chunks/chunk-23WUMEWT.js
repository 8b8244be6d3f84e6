import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);
