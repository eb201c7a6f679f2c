import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{A as e}from"./chunk-XQKM4IKR.mjs";import{g as t}from"./chunk-V3JNKPKP.mjs";t();function d({entries:o,scope:n},{id:u,ref:l,block:r}){return o.includes(l)?n!=="global"||!/-\d+$/.test(u)?!0:e(r,"Promoted-To").startsWith("the user's")&&!e(r,"Promoted-Rule"):!1}export{d as a};
