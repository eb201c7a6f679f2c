import { runHook } from "./hook.ts";
import { loadLate } from "./late.ts";

// hooks.json starts this only after `ochre learn`.
runHook("PostToolUse", ({ host, session, text, payload }) => {
  const { stdout } = Object(payload.tool_response);
  return typeof stdout === "string"
    ? loadLate("learnings").onRecorded(host, { session, output: stdout, bySubagent: !!text("agent_id") })
    : {};
});
