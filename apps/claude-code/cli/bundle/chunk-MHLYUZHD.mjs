import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{g as t}from"./chunk-V3JNKPKP.mjs";t();async function n(){return await import("./interpret-schemas-SW4AOH6J.mjs"),import("./actions-HON6NWN2.mjs")}export{n as a};
