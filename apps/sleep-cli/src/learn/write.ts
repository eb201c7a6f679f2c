import {
  demoteEntry,
  type ExtractOptions,
  explainValue,
  extractSkill,
  type PromoteOptions,
  type Promotion,
  promoteEntry,
  resolveEntry,
  type Scores,
} from "@ochre/learnings-store";
import type { Outcome } from "../output.ts";
import { type PlaceFlags, placeOf, scoresOf } from "./place.ts";

export type ResolveFlags = PlaceFlags & { fix?: string };
export type PromoteFlags = PlaceFlags & Scores & Pick<PromoteOptions, "rule" | "kind">;
export type ExtractFlags = PlaceFlags & Scores & Omit<ExtractOptions, "project" | "id">;

/** Adds what became of a promotion to a command's result, with the hosts that its rule does not reach. */
export async function withPromotion(
  project: string,
  promotion: Promotion | undefined,
  json: object,
  lines: string[],
) {
  const outcome = (more: string[], fields = {}): Outcome => ({
    json: { ...json, ...fields },
    text: [...lines, ...more].join("\n"),
  });
  if (!promotion) return outcome([]);
  const { message, value } = promotion;
  if (promotion.outcome === "held")
    return outcome(promotion.reason === "low_value" ? [message, explainValue(value)] : [message]);
  // Loaded late, because most calls promote nothing and agents wait for each.
  const { describeNewRules } = await import("../rules/reach.ts");
  const { missed, lines: reach } = await describeNewRules(project, [promotion.rule]);
  return outcome([message, ...reach, explainValue(value)], { missed });
}

export async function resolve(id: string, flags: ResolveFlags): Promise<Outcome> {
  const place = placeOf(flags);
  const result = await resolveEntry({ ...place, id, fix: flags.fix });
  const headline = result.changed ? `Resolved ${result.id}.` : `${result.id} is resolved already.`;
  const revision = result.revised
    ? [`Its rule in ${result.revised.target} is now: "${result.revised.rule}"`]
    : [];
  return withPromotion(place.project, result.promotion, result, [headline, ...revision]);
}

export async function promote(id: string, flags: PromoteFlags): Promise<Outcome> {
  const place = placeOf(flags);
  const result = await promoteEntry({ ...flags, ...place, id, scores: scoresOf(flags) });
  return withPromotion(place.project, result, result, []);
}

export async function demote(id: string, flags: PlaceFlags): Promise<Outcome> {
  const result = await demoteEntry({ ...placeOf(flags), id });
  const { target, removed, sharedWith, stillIn } = result;
  const effect = removed
    ? `Its rule is gone from ${target}.`
    : sharedWith
      ? `Its rule stays in ${target}, because ${sharedWith} has the same one.`
      : stillIn
        ? `Its promotion added no rule, because ${stillIn} said the same already. That text stays.`
        : "Its rule had been taken out already. `ochre rules` lists those in force.";
  return { json: result, text: `Demoted ${result.id}. ${effect}` };
}

export async function extract(id: string, flags: ExtractFlags): Promise<Outcome> {
  const result = await extractSkill({ ...flags, ...placeOf(flags), id, scores: scoresOf(flags) });
  const text = `Wrote ${result.target} from ${result.id} (${result.condition}).\n${explainValue(result.value)}`;
  return { json: result, text };
}
