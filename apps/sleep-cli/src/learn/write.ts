import {
  type Added,
  addLesson,
  demoteEntry,
  type ExtractOptions,
  explainValue,
  extractSkill,
  type Lesson,
  type PromoteOptions,
  type Promotion,
  promoteEntry,
  resolveEntry,
  type Scores,
} from "@ochre/learnings-store";
import type { Outcome } from "../output.ts";
import { brief } from "./find.ts";
import { type PlaceFlags, placeOf } from "./place.ts";

export type AddFlags = PlaceFlags & Scores & Lesson & { session?: string };
export type ResolveFlags = PlaceFlags & { fix?: string };
export type PromoteFlags = PlaceFlags & Scores & Pick<PromoteOptions, "rule" | "kind">;
export type ExtractFlags = PlaceFlags & Scores & Omit<ExtractOptions, "project" | "id">;

export async function add(flags: AddFlags): Promise<Outcome> {
  const occasion = { ...placeOf(flags), session: flags.session };
  const added = await addLesson({ ...flags, scores: scoresOf(flags) }, occasion);
  const lines = [...describeAdded(added), ...(occasion.unattended ? askAboutRejected(added) : [])];
  return withPromotion(occasion.project, added.promotion, added, lines);
}

function describeAdded(added: Added): string[] {
  const { outcome, id, scope, count, similar, unused, refusal, resembles, offered } = added;
  if (outcome === "declined") return [`Not recorded: ${refusal}`];
  const where = scope === "project" ? "" : `, as a ${scope} lesson outside the repository`;
  return [
    outcome === "repeat" ? `${id} records this already. Occurrences: ${count}.` : `Added ${id}${where}.`,
    ...unused.map((name) => `It has a ${name} already, which was kept. See: ochre learn show ${id}`),
    similar.length > 0 &&
      `Similar: ${similar.join(", ")}. If one is the same lesson, run this again with --repeat-of ID.`,
    refusal && `It will not be recalled or promoted, because ${refusal}`,
    resembles &&
      `It may reword ${resembles}, which you said no to, so it is not recalled. If it recurs, its rule waits in \`ochre review\`.`,
    offered &&
      `Another project has this lesson too, so it waits in \`ochre review\` as the global rule ${offered}.`,
  ].flatMap((line) => line || []);
}

/** Only a model can tell that a lesson says the same in quite other words, and one is reading this. */
function askAboutRejected({ rejected = [] }: Added): string[] {
  if (rejected.length === 0) return [];
  return [
    "The user said no to the rules below, so do not follow them. If this lesson asks for the same as one, in any words, run this again with --repeat-of and that rule's ID. Otherwise do nothing.",
    ...rejected.map(({ id, text }) => `  ${id}  ${brief(text)}`),
  ];
}

/** Adds what became of a promotion to a command's result, with the hosts that its rule does not reach. */
async function withPromotion(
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

const scoresOf = ({ reuse, prevention, quality, efficiency }: Scores) => ({
  reuse,
  prevention,
  quality,
  efficiency,
});
