// A subagent inherits no hook's context. The first page of rules is short, to leave room for the terse rules.
import { rulesForSubagent } from "@ochre/turn-policy";
import { runHook } from "./hook.ts";
import { readPage } from "./read-page.ts";

runHook("SubagentStart", ({ host, session }) => ({
  context: [rulesForSubagent(host, session), readPage(host, { session })].filter(Boolean).join("\n\n"),
}));
