import { onUnreadPrompt, quickPrompt } from "@ochre/turn-policy";
import { runHook } from "./hook.ts";
import { keepWorktreeLessons, loadLate } from "./late.ts";
import { readTurnTail } from "./turn-tail.ts";

runHook("UserPromptSubmit", (call) => {
  const { host, session, text } = call;
  const prompt = { session, text: text("prompt") ?? "", ...readTurnTail(text("transcript_path")) };
  const runOchre = (args: string[]) => loadLate("run-ochre").runOchre(args, call);
  try {
    const outcome = quickPrompt(host, prompt);
    if (outcome) keepWorktreeLessons(call);
    return outcome ?? loadLate("prompt").answerPrompt(call, prompt, runOchre);
  } catch {
    return onUnreadPrompt(host, prompt);
  }
});
