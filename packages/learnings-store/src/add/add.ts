import type { Scope } from "@ochre/rulebook";
import { mayHaveRefusals } from "@ochre/rulebook/refusals";
import { LearningsError } from "../error.ts";
import { type Block, readBlocks } from "../format/blocks.ts";
import { fieldOf, type StoredEntry, toEntry, withLinks } from "../format/entry.ts";
import { renderEntry } from "../format/render.ts";
import { type CleanLesson, cleanLesson, type Lesson } from "../lesson.ts";
import { findSimilar } from "../matching/index.ts";
import { findSame, originalOf } from "../occurrences.ts";
import { rememberAuthorship } from "../promotion/authorship.ts";
import type { Occasion } from "../promotion/automatic.ts";
import { noteSighting } from "../promotion/sightings.ts";
import { compareTrace, describeDeletion, readTraces } from "../refusal/traces.ts";
import { bookOf } from "../store/place.ts";
import { entriesNamed, requireEntry } from "../store/read.ts";
import { type Update, updateStore } from "../store/update.ts";
import type { Added } from "./added.ts";
import { createId, toNewEntry } from "./new-entry.ts";

const SCOPES: Scope[] = ["project", "personal", "global"];

/** Records a lesson, or counts it on the entry that already holds it. */
export async function addLesson(given: Lesson, occasion: Occasion): Promise<Added> {
  const [shared, own] = [cleanLesson(given, "project"), cleanLesson(given, "personal")];
  const lessonFor = (scope: Scope) => (scope === "project" ? shared : own);
  const scope = given.scope ?? "project";
  const record = async (update: Update): Promise<Added> => {
    const { store } = update;
    const peersIn = (scope: Scope) =>
      store.entries.filter((entry) => entry.type === given.type && entry.scope === scope);
    const { repeatOf = "" } = given;
    const named = entriesNamed(store, repeatOf).length > 0 ? requireEntry(store, repeatOf) : undefined;
    const scopes = named ? [named.scope] : given.scope ? [given.scope] : SCOPES;
    const same = scopes.map((scope) => findSame(peersIn(scope), lessonFor(scope))).find(Boolean);
    if (repeatOf && !named) return (await import("./repeat.ts")).repeatRefused(update, repeatOf, same);
    const known = named ?? same;
    if (!known)
      return decline(update, lessonFor(scope)) ?? append(update, lessonFor(scope), occasion, peersIn(scope));
    const entry = originalOf(store, known);
    requireRepeatable(entry, given);
    const twin = same && originalOf(store, same);
    const { repeat } = await import("./repeat.ts");
    return repeat(update, lessonFor(entry.scope), occasion, entry, twin === entry ? undefined : twin);
  };
  return updateStore(occasion, record, { mayCreate: scope === "project" });
}

function requireRepeatable({ ref, type, scope }: StoredEntry, lesson: Lesson): void {
  if (type !== lesson.type && (type === "feature" || lesson.type === "feature"))
    throw new LearningsError("usage", `${ref} is of type ${type}, so a ${lesson.type} cannot repeat it.`);
  if (lesson.scope && lesson.scope !== scope) {
    throw new LearningsError(
      "usage",
      `${ref} is a ${scope} entry, so a ${lesson.scope} one cannot repeat it. Leave out --scope or --repeat-of.`,
    );
  }
}

function decline({ place }: Update, lesson: CleanLesson): Added | undefined {
  const trace = readTraces(place).find((trace) => compareTrace(trace, lesson) === "same");
  if (!trace) return undefined;
  const { id, scope } = trace;
  return { outcome: "declined", id, scope, count: 0, similar: [], unused: [], refusal: describeDeletion(id) };
}

async function append(
  update: Update,
  lesson: CleanLesson,
  { session, unattended }: Occasion,
  peers: StoredEntry[],
): Promise<Added> {
  const { store, place, now } = update;
  const { type, summary, scope = "project" } = lesson;
  const id = createId(type, now, new Set(store.entries.map((entry) => entry.id.toUpperCase())), place.random);
  const alike = findSimilar(summary, peers, (entry) => entry.summary);
  const similar = [...new Set(alike.map((entry) => originalOf(store, entry)))];
  const linked = [
    ...new Set([...similar, ...(lesson.seeAlso ?? []).map((name) => requireEntry(store, name))]),
  ];
  const fresh = toNewEntry(lesson, id, now, linked, session);
  const file = update.insert(scope, fresh);
  // A link back would make two branches change the same line of a committed entry.
  for (const entry of linked.filter((entry) => entry.file === file && !update.isCommitted(entry))) {
    update.edit(entry, { fields: { "See Also": withLinks(entry, [id]) } });
  }
  update.log("add", { ...lesson, id, file });
  await update.save();
  await rememberAuthorship(place.stateFolder, [summary, lesson.command, lesson.fix, lesson.rule]);
  const added: Added = {
    outcome: "added",
    id,
    scope,
    count: 1,
    similar: similar.map(({ ref }) => ref),
    unused: [],
  };
  const block = readBlocks(renderEntry(fresh, "en").join("\n")).blocks[1] as Block;
  return { ...added, ...(await followUp(update, toEntry(block, id, file, type, scope), unattended)) };
}

/** Holds a new entry against the user's refusals and their other projects. */
async function followUp(update: Update, entry: StoredEntry, isByAgent = false): Promise<Partial<Added>> {
  const { place } = update;
  try {
    const comparison = mayBeRefused(update)
      ? await (await import("../refusal/confirm.ts")).compareWithRefusals(update, entry, isByAgent)
      : {};
    if (comparison.refusal || comparison.resembles || !(await noteSighting(place, entry))) return comparison;
    const { offerEverywhere } = await import("../promotion/everywhere.ts");
    return { ...comparison, offered: await offerEverywhere(place, entry) };
  } catch (error) {
    // The lesson is recorded already, so a private file that cannot be used must not make this look like a failure.
    if (typeof Object(error).code === "string") return {};
    throw error;
  }
}

const mayBeRefused = ({ place, store }: Update) =>
  mayHaveRefusals(bookOf(place)) ||
  readTraces(place).length > 0 ||
  store.entries.some(({ block }) => fieldOf(block, "Demoted"));
