import { mayHideFailure } from "@ochre/turn-policy";
import { runHook, shellInput } from "./hook.ts";
import { loadLate } from "./late.ts";

// hooks.json starts this only after a command with `tail` or `head` in it, so that others pay nothing.
runHook("PostToolUse", ({ host, session, payload }) => {
  const { command } = shellInput(payload);
  const { stdout } = Object(payload.tool_response);
  if (!command || typeof stdout !== "string") return {};
  const result = { session, command, output: stdout };
  return mayHideFailure(result) ? loadLate("learnings").onCommandResult(host, result) : {};
});
