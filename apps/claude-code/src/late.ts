// Start-up is most of a hook's cost, and grows with the size of its script. So a hook's own bundle holds only the usual
// case, and the rest is a bundle of its own, built from `late/`.
import { mayHaveWorktrees } from "@ochre/session-state";
import type { HookCall } from "./hook.ts";

interface LateBundles {
  guards: typeof import("./late/guards.ts");
  learnings: typeof import("./late/learnings.ts");
  prompt: typeof import("./late/prompt.ts");
  "run-ochre": typeof import("./late/run-ochre.ts");
  start: typeof import("./late/start.ts");
  worktrees: typeof import("./late/worktrees.ts");
}

export const loadLate = <Name extends keyof LateBundles>(name: Name): LateBundles[Name] =>
  require(`${__dirname}/late-${name}.cjs`);

/** The share of an event that the policy's quick answers leave to their caller. */
export function keepWorktreeLessons({ host, session }: HookCall): void {
  if (mayHaveWorktrees(session.cwd)) loadLate("worktrees").keepWorktreeLessons(host, session);
}
