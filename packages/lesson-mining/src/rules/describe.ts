// Once for each wording of a rule: how can code tell where it applies, and could a guard enforce it?
import { checkGuard, GUARD_FORMAT, type Guard } from "@ochre/rulebook/guards";
import * as z from "zod";
import type { Lesson, Remark } from "../bank/schema.ts";
import { askFor, DATA_ONLY, listOf, type Miner, usableCallSchema } from "../mine/ask.ts";
import { callPatternSchema } from "../tasks/check.ts";
import { abridge } from "../text.ts";

const SHOWN = { remarks: 2, context: 700 };
const MOST_PATTERNS = 4;

const SYSTEM = `You prepare a developer's rules for their coding agent, so that code can follow them through recorded sessions. A rule may come with "remarks": what the developer said about it, and what the agent had just done.

For each rule, give:

"guard": a hook that stops the offending tool call before it runs, or null. ${GUARD_FORMAT} Give one only if it would stop the mistake, and hardly any call that the developer wants. It sees one call and never the conversation, so it cannot tell whether they asked for that call. The agent is already told which call was stopped, so the message says only what to do instead. Most rules can have none.

For a rule that is "in_force", also give:

"applies": up to four kinds of step at which the rule comes into play, whether the agent then keeps it or breaks it. They must still match when the agent always obeys: for "install with pnpm" every install, for "never force-push" every push. A rule whose steps no longer occur will be offered for retirement, so give none if obeying it may leave no such step, or if it bears on nearly every step.

"breaks": kinds of call that break the rule by themselves, whatever came before and whatever was asked. Give them only if they cover the ways to break it. Otherwise give none, and a reader will judge the steps.

"needs": what the rule names, spelled as in the rule, and would be pointless without. Each is {"kind": "path" | "script" | "program", "name": …}: a file or folder of the project, the bare name of a package script or make target, or an installed program. Leave out whatever the rule forbids, gives as an example, or tells the agent to create.

"lesson": the "id" of the known lesson that asks for the same thing, or null.

A kind of step is {"tool": …, "arg": PATTERN}. A tool is Bash, Edit, Write, Read, Task or any other tool's name, "Edit|Write" names both, and "Said" searches the agent's words. A PATTERN is a Python regular expression that is searched for in the call's command, or else its absolute path, or else its JSON input. Commands are often chained, so prefer \\b to ^.

${DATA_ONLY}
{"rules": [{"n": 1, "guard": null, "applies": [{"tool": "Bash", "arg": "…"}], "breaks": [], "needs": [], "lesson": null}]}`;

const needSchema = z.object({ kind: z.enum(["path", "script", "program"]), name: z.string().min(1) });

const guardSchema = z.unknown().transform((value): Guard | undefined => {
  try {
    return checkGuard(value);
  } catch {
    return undefined;
  }
});

export const descriptionSchema = z.object({
  /** Steps at which it comes into play, kept or broken. */
  applies: z.array(callPatternSchema),
  /** Calls that break it by themselves. With none, the miner judges the steps. */
  breaks: z.array(callPatternSchema),
  /** What it names and cannot do without. */
  needs: z.array(needSchema),
  guard: guardSchema.optional(),
  /** A lesson of the bank that asks for the same. */
  lesson: z.string().optional(),
});
/** What code needs in order to follow a rule through recorded sessions. */
export type RuleDescription = z.infer<typeof descriptionSchema>;

const patterns = listOf(usableCallSchema)
  .transform((all) => all.slice(0, MOST_PATTERNS))
  .catch([]);

const replySchema = z.object({
  rules: listOf(
    descriptionSchema.extend({
      n: z.coerce.number(),
      applies: patterns,
      breaks: patterns,
      needs: listOf(needSchema).catch([]),
      lesson: z.string().optional().catch(undefined),
    }),
  ),
});

/** A description of each rule, in one call. One that the model left out is `undefined`. */
export async function describeRules(
  rules: { text: string; inForce: boolean; remarks: Remark[] }[],
  lessons: Lesson[],
  miner: Miner,
): Promise<(RuleDescription | undefined)[]> {
  const lines = rules.map(({ text, inForce, remarks }, index) =>
    JSON.stringify({
      n: index + 1,
      rule: text,
      in_force: inForce || undefined,
      remarks: remarks
        .slice(-SHOWN.remarks)
        .map(({ context, quote }) => ({ agent: abridge(context, SHOWN.context), quote })),
    }),
  );
  const known = lessons.map(({ id, wish }) => JSON.stringify({ id, wish }));
  const prompt = [
    "Describe these rules.",
    ...(rules.some(({ inForce }) => inForce) ? [`Known lessons:\n${known.join("\n") || "none"}`] : []),
    `Rules:\n${lines.join("\n")}`,
  ].join("\n\n");
  const reply = await askFor(miner, { system: SYSTEM, prompt, maxTokens: 8000 }, replySchema);
  return rules.map(({ text }, index) => {
    const found = reply?.rules.find(({ n }) => n === index + 1);
    if (!found) return undefined;
    const { applies, breaks, guard } = found;
    const lesson = lessons.find(({ id }) => id === found.lesson)?.id;
    return { applies, breaks, guard, lesson, needs: found.needs.filter(({ name }) => text.includes(name)) };
  });
}
