import { mayCountForGuards } from "@ochre/turn-policy";
import { runHook, toolCall } from "./hook.ts";
import { keepWorktreeLessons, loadLate } from "./late.ts";

runHook("PostToolUse", (call) => {
  const { host, session, payload } = call;
  // A command that was moved to the background has no exit code yet.
  const { interrupted, backgroundTaskId } = Object(payload.tool_response);
  const failed = payload.hook_event_name === "PostToolUseFailure" || Boolean(interrupted || backgroundTaskId);
  const event = { session, call: toolCall(payload), failed };
  if (mayCountForGuards(host, event)) loadLate("guards").onToolDone(host, event);
  else keepWorktreeLessons(call);
  return {};
});
