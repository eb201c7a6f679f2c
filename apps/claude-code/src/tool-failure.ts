import { runHook, shellInput } from "./hook.ts";
import { loadLate } from "./late.ts";

// A call that the user rejects never reaches this hook.
runHook("PostToolUseFailure", ({ host, session, text, payload }) => {
  const [tool, output] = [text("tool_name"), text("error")];
  if (!tool || !output || payload.is_interrupt) return {};
  const { command } = shellInput(payload);
  return loadLate("learnings").onToolFailure(host, {
    session,
    tool,
    command,
    output,
    bySubagent: !!text("agent_id"),
  });
});
