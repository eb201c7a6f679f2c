import { mayStopCall } from "@ochre/turn-policy";
import { runHook, toolCall } from "./hook.ts";
import { loadLate } from "./late.ts";

runHook("PreToolUse", ({ host, session, text, payload }) => {
  // In this mode a question is refused without being shown.
  const headless = session.headless || text("permission_mode") === "dontAsk";
  const event = { session: { ...session, headless }, call: toolCall(payload) };
  return mayStopCall(host, event) ? loadLate("guards").onToolCall(host, event) : {};
});
