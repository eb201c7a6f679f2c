import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{e as d}from"./chunk-3B2IIP54.mjs";import{f as e}from"./chunk-6DJXQ6ER.mjs";import{g as r}from"./chunk-V3JNKPKP.mjs";r();var i=`
Examples:
  ochre guard add --command "git push --force" --message "Use --force-with-lease."
  ochre guard add --command "git commit" --branch main --message "Make a branch first."
  ochre guard add --command "git push" --unless "npm test" --message "Run the tests first."
  ochre guard add --command "git stash" --except "list show" --message "Leave my changes in place."
  ochre guard add --path "db/migrations/**" --existing --message "Add a new migration."
  ochre guard test --command "git push --force"

Guards prevent mistakes. They are no security boundary.`;function y(n){let h=n.command("guard").description("stop the agent's calls that break a rule").addHelpText("after",i),o=(t,a)=>h.command(t,{isDefault:t==="list"}).description(a).option("--project <path>","the project (default: the one around the working directory)"),s=()=>import("./actions-FIZK3UEJ.mjs"),p=c(o("add","add a guard, which is on at once")).addOption(new d("--scope <scope>","project (the default) is shared through git").choices(
["project","personal","global"])).addHelpText("after",i);e(p,async t=>(await s()).add(t)),e(o("list","list the guards, and how often each has stopped a call"),async t=>(await s()).list(t)),e(o("remove <id>","switch a guard off for good"),async(t,[a=""])=>(await s()).remove(t,a));let m=c(o("test [id]","run a guard over your recorded calls, with no model")).addOption(new d("--scope <scope>","global tests it on every project").choices(["project","personal","global"])).option("--all","show every cal\
l that it would have stopped");e(m,async(t,[a])=>(await import("./test-QZ3JGFHG.mjs")).test(t,a));for(let t of["pause","resume"]){let a=o(t,`${t} all guards for one session, as /guards ${t} does`).option("--session <id>","the session (default: the present one, else the last that a guard stopped)");e(a,async l=>(await s()).pause(l,t==="pause"))}}var c=n=>n.option("--command <words>","stop this command, whatever other flags and arguments it has").option("--path <glob>","stop writes to these \
files").option("--tool <name>","stop this tool, which may be an MCP tool").option("--message <text>","what the agent should do instead (a guard that is on keeps its own)").option("--branch <name>","only on this branch").option("--unless <words>","not if this command has succeeded since the last edit").option("--except <words>","with --command: not if it has any of these flags, arguments or wrappers").option("--existing","with --path: let the agent create new files");export{y as addGuardCommands};
