import { writeSync } from "node:fs";
import { quickSessionStart, recordFailure } from "@ochre/turn-policy";
import { OLD_NODE, runHook } from "./hook.ts";
import { keepWorktreeLessons, loadLate } from "./late.ts";
import { readSessionStart } from "./session-event.ts";

// Said here alone, so that the user reads it once in a session.
if (OLD_NODE)
  writeSync(1, JSON.stringify({ systemMessage: `${OLD_NODE} Then run: ochre install claude-code` }));

runHook("SessionStart", (call) => {
  const start = readSessionStart(call);
  try {
    if (!start) return loadLate("start").onCompaction(call.host, call);
    keepWorktreeLessons(call);
    return quickSessionStart(call.host, start) ?? loadLate("start").onSessionStart(call.host, start);
  } catch (error) {
    // The policy never throws, so a bundle did not load.
    recordFailure(call.host, "SessionStart", error);
    return { notice: "Ochre: the plugin is damaged, so this session gets none of its rules. Reinstall it." };
  }
});
