import { type Outcome, onPrompt, type Prompt } from "@ochre/turn-policy";
import type { HookCall } from "../hook.ts";

/** The editor extension and the desktop app show nothing for a prompt that a hook answers, so the model relays it. */
const HIDES_ANSWERS = /^claude-(?:vscode|desktop)/;

export function answerPrompt(call: HookCall, prompt: Prompt, runOchre: (args: string[]) => string): Outcome {
  const outcome = onPrompt(call.host, prompt);
  const output = outcome.run && runOchre(outcome.run);
  if (!HIDES_ANSWERS.test(call.host.env.CLAUDE_CODE_ENTRYPOINT ?? ""))
    return { ...outcome, answer: output ?? outcome.answer };
  const relay = output && `Show the user this output unchanged, in a code block, then stop:\n\n${output}`;
  return { notice: outcome.notice, context: [outcome.context, relay].filter(Boolean).join("\n\n") };
}
