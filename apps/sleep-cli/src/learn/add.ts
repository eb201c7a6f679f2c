import type { Lesson, Scores } from "@ochre/learnings-store";
import { type Added, addLesson } from "@ochre/learnings-store/add";
import { oneLine, shorten } from "@ochre/prompt-reading/words";
import type { Outcome } from "../output.ts";
import { type PlaceFlags, placeOf, scoresOf } from "./place.ts";

export type AddFlags = PlaceFlags & Scores & Lesson & { session?: string };

export async function add(flags: AddFlags): Promise<Outcome> {
  const occasion = { ...placeOf(flags), session: flags.session };
  const added = await addLesson({ ...flags, scores: scoresOf(flags) }, occasion);
  const lines = [...describeAdded(added), ...(occasion.unattended ? askAboutRejected(added) : [])];
  if (!added.promotion) return { json: added, text: lines.join("\n") };
  return (await import("./write.ts")).withPromotion(occasion.project, added.promotion, added, lines);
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
    ...rejected.map(({ id, text }) => `  ${id}  ${shorten(oneLine(text), 160)}`),
  ];
}
