import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as b}from"./chunk-EF4MLQ65.mjs";import{a as c}from"./chunk-QPKCFH6D.mjs";import"./chunk-DKZ3IVP5.mjs";import{a as h,g as u,i as x,k as f}from"./chunk-MDFQQJGF.mjs";import"./chunk-FVL55NLZ.mjs";import{c as g}from"./chunk-2MFOKKWQ.mjs";import"./chunk-AOQJIWPN.mjs";import"./chunk-ADYBAFXU.mjs";import"./chunk-3B2IIP54.mjs";import"./chunk-6DJXQ6ER.mjs";import"./chunk-VVF7P7WP.mjs";import"./chunk-JMIXDLCT.mjs";import"./chunk-SGFJMP5E.mjs";
import{e as $}from"./chunk-MGRXU4NY.mjs";import"./chunk-YMWJDT6U.mjs";import"./chunk-7MDTMSVC.mjs";import"./chunk-LAJUTTAP.mjs";import"./chunk-ZA24SZ7H.mjs";import"./chunk-54T5TULJ.mjs";import"./chunk-DSUUADBM.mjs";import"./chunk-XQKM4IKR.mjs";import"./chunk-QOX4L6LY.mjs";import"./chunk-ZQNJKS57.mjs";import{c as m}from"./chunk-WBDYIT7H.mjs";import"./chunk-ED7WHMKF.mjs";import"./chunk-JHMXPOJS.mjs";import"./chunk-SM4O35PX.mjs";
import"./chunk-AKBTSMNX.mjs";import"./chunk-TVN2AF6I.mjs";import"./chunk-RME5URKT.mjs";import"./chunk-ZVPFJUHN.mjs";import"./chunk-3RCPUWHG.mjs";import{g as d}from"./chunk-V3JNKPKP.mjs";d();function S(r){let o=x(c(r)),e=o.map(({id:s,scope:t,deletedAt:n=""})=>`${s.padEnd(17)}  ${t.padEnd(8)}  deleted ${n.slice(0,10)}`);return{json:{deleted:o},text:e.length>0?[...e,"Their texts are not kept. `ochre learn allow ID` lets a lesson be recorded again."].join(`
`):"No entry has been deleted."}}function I(r,o){let e=g(c(o),r),a=e.map(({ref:s,file:t,line:n,markdown:p,value:l})=>`${s} at ${t}:${n}

${p}

${$(l)}`);return{json:e.length===1?{...e[0]}:{id:r,entries:e},text:a.join(`

`)}}async function P(r){let o=c(r),e=await f(o),a=[...e.merged.map(i=>`${i}: resolved a merge conflict by keeping both sides. Stage it with git add.`),...e.recovered.map(i=>`Recovered ${i}, which was recorded in a worktree and never committed.`)],{entries:s,problems:t}=h(o),n=t.every(i=>i.severity!=="error"),p=t.map(({file:i,line:j,severity:w,message:y})=>`${i}:${j}: ${w}: ${y}`),l=[...a,...p,`Entries: ${s}. Problems: ${t.length}.`].join(`
`);return{json:{ok:n,entries:s,problems:t,repaired:e},text:l,exitCode:n?0:1}}function T(r){let o=u(m(process.env,c(r).project),new Date),e=o.map(({at:a,kind:s,command:t,text:n})=>`${a}  ${s.padEnd(15)}  ${b(t?`${t}: ${n}`:n)}`);return{json:{signals:o},text:e.join(`
`)||"The inbox is empty."}}export{P as check,T as inbox,S as listDeletions,I as show};
