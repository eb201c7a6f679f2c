import { describeMisses, missesOf, saveHandEdits } from "@ochre/rulebook";
import { listRules, type ManagedRule } from "@ochre/skillopt-engine";
import { type Outcome, paragraphs } from "../output.ts";
import { findUserHosts } from "../rules/reach.ts";
import { openContext, skillOf } from "./context.ts";
import type { SleepFlags } from "./flags.ts";

const ABSENCES = { wiped: "gone from the file", elsewhere: "not in this checkout of the file" };

export async function rules(flags: SleepFlags): Promise<Outcome> {
  const context = await openContext(flags);
  await saveHandEdits({ project: context.project, env: process.env });
  const workspace = { ...context, env: process.env, skillPath: skillOf(context).path };
  const active = await listRules({ ...workspace, hosts: await findUserHosts(context.project) });
  const pending = await listRules({ ...workspace, status: "pending" });
  const tokens = active.reduce((sum, rule) => sum + rule.tokens, 0);
  const placeOf = ({ file, scope }: ManagedRule) => file ?? `Your ${scope} rules, in no file`;
  return {
    json: { rules: active, pending, tokens, tokens_estimated: true },
    text: paragraphs(
      ...[...new Set(active.map(placeOf))].map((place) => [
        place,
        ...active.filter((rule) => placeOf(rule) === place).map(describe),
      ]),
      [
        active.length
          ? `${active.length} managed rule(s), about ${tokens} tokens, estimated from length.`
          : "No managed rule is in force.",
        ...describeMisses(
          active.flatMap((rule) => missesOf({ ...rule, text: rule.rule })),
          { routine: true },
        ),
      ],
      [
        pending.length > 0 && "Pending (take one with `ochre sleep adopt --only ID`, or run `ochre review`)",
        ...pending.map(describe),
      ],
    ),
  };
}

function describe({ id, rule, origin, date, tokens, evidence, detail, absence }: ManagedRule): string {
  return [
    `  - ${rule}`,
    `    ${id}; origin: ${origin}${date ? `, ${date}` : ""}; about ${tokens} tokens${absence ? `; ${ABSENCES[absence]}` : ""}`,
    `    evidence: ${evidence} (${detail})`,
  ].join("\n");
}
