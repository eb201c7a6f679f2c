import { InstructionFileError } from "@ochre/instruction-files";
import { RulebookError, type Scope } from "@ochre/rulebook";
import { isReadOnly, LearningsError } from "./error.ts";
import { type Block, readBlocks } from "./format/blocks.ts";
import { FILLABLE_SECTIONS } from "./format/edit.ts";
import { fieldOf, linksOf, type StoredEntry, toEntry } from "./format/entry.ts";
import { renderEntry } from "./format/render.ts";
import { PRIORITIES } from "./format/vocabulary.ts";
import { type CleanLesson, cleanLesson, type Lesson } from "./lesson.ts";
import { findSimilar } from "./matching/index.ts";
import { createId, toNewEntry } from "./new-entry.ts";
import { rememberAuthorship } from "./promotion/authorship.ts";
import { type Occasion, type Promotion, promoteIfDue } from "./promotion/automatic.ts";
import { offerEverywhere } from "./promotion/everywhere.ts";
import { writeScores } from "./promotion/value.ts";
import { countOccurrence, findSame, originalOf, saysTheSame } from "./recurrence.ts";
import { confirmRefused, noteComparison } from "./refusal/confirm.ts";
import { describeDeletion, Refusals } from "./refusal/refusals.ts";
import { compareTrace, readTraces } from "./refusal/traces.ts";
import { entriesNamed, requireEntry } from "./store/read.ts";
import { type Update, updateStore } from "./store/update.ts";

const SCOPES: Scope[] = ["project", "personal", "global"];

export interface Added {
  /** `declined`: the user said no to this very lesson, as `id`, so nothing was written. */
  outcome: "added" | "repeat" | "declined";
  id: string;
  scope: Scope;
  count: number;
  /** Likely rewordings. They count for nothing until `repeatOf` confirms one. */
  similar: string[];
  /** What a repeat gave that the entry already has in other words, and so was not stored. */
  unused: ("fix" | "rule")[];
  promotion?: Promotion;
  /** Why the lesson is neither recalled nor promoted. */
  refusal?: string;
  /** The refused rule or entry that it is so like that it is not recalled. */
  resembles?: string;
  /** Rules that the user said no to. If a new learning says the same as one, `repeatOf` confirms that. */
  rejected?: { id: string; text: string }[];
  /** The ID of the global rule that was proposed because another project has this lesson too. */
  offered?: string;
}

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
    if (repeatOf && !named) return repeatRefused(update, repeatOf, same);
    const known = named ?? same;
    if (!known)
      return decline(update, lessonFor(scope)) ?? append(update, lessonFor(scope), occasion, peersIn(scope));
    const entry = originalOf(store, known);
    requireRepeatable(entry, given);
    const twin = same && originalOf(store, same);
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

/** A `repeatOf` that is no entry's ID can be that of a rejected rule. */
async function repeatRefused({ place }: Update, id: string, entry: StoredEntry | undefined): Promise<Added> {
  const refusal = await confirmRefused(place, id, entry);
  if (!refusal) throw new LearningsError("usage", `No entry has the ID ${id}. See \`ochre learn list\`.`);
  const rest = { similar: [], unused: [], refusal };
  if (!entry) return { outcome: "declined", id, scope: "personal", count: 0, ...rest };
  return { outcome: "repeat", id: entry.id, scope: entry.scope, count: entry.count, ...rest };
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

/** The lesson is recorded already, so a rule book that cannot be read must not make this look like a failure. */
async function followUp(
  { place, store }: Update,
  entry: StoredEntry,
  isByAgent = false,
): Promise<Partial<Added>> {
  try {
    const refusals = new Refusals(place, store);
    const refusal = refusals.find(entry);
    if (refusal) return { refusal };
    const rejected = entry.type === "learning" ? refusals.listNearest(entry) : [];
    const resemblance = refusals.findResemblance(entry);
    if (!resemblance?.isClose) return { rejected, offered: await offerEverywhere(place, entry) };
    const isShown = isByAgent && rejected.some(({ id }) => id === resemblance.id);
    if (isShown) await noteComparison(place, resemblance.id, entry);
    return { rejected, resembles: isShown ? undefined : resemblance.id };
  } catch (error) {
    if (error instanceof RulebookError || error instanceof InstructionFileError || isReadOnly(error))
      return {};
    throw error;
  }
}

async function repeat(
  update: Update,
  lesson: CleanLesson,
  occasion: Occasion,
  entry: StoredEntry,
  twin: StoredEntry | undefined,
): Promise<Added> {
  const { count, counted, fields } = countOccurrence(entry, occasion.session, update.now, twin);
  const given = { ...lesson, output: lesson.error };
  const missing = FILLABLE_SECTIONS.filter((name) => !entry[name]);
  const fill = Object.fromEntries(missing.map((name) => [name, given[name] || twin?.[name]]));
  const isGraver = PRIORITIES.indexOf(lesson.priority ?? "low") > PRIORITIES.indexOf(entry.urgency);
  const named = (lesson.seeAlso ?? []).map((name) => requireEntry(update.store, name).id);
  const additions = {
    Priority: isGraver ? lesson.priority : undefined,
    "Pattern-Key": fieldOf(entry.block, "Pattern-Key") ? undefined : lesson.patternKey || undefined,
    "See Also": withLinks(entry, twin ? [...named, twin.id] : named),
    Kind: lesson.kind,
    VFM: writeScores(lesson.scores, entry),
  };
  if (counted || twin || Object.values({ ...fill, ...additions }).some(Boolean)) {
    update.edit(entry, { fields: { ...fields, ...additions }, fill });
    update.log("recur", entry);
    if (twin) {
      const Status = twin.state === "pending" ? "resolved" : undefined;
      update.edit(twin, {
        fields: { Status, "Repeat-Of": entry.ref, "See Also": withLinks(twin, [entry.id]) },
      });
      update.log("resolve", { ...twin, summary: `A repeat of ${entry.ref}` });
    }
    await update.save();
  }
  const own = [lesson.summary, lesson.command, lesson.fix, lesson.rule];
  // Naming an entry vouches for it. Happening to say the same thing vouches for its summary alone.
  if (lesson.repeatOf) own.push(entry.summary, entry.command, entry.fix, entry.rule);
  else if (saysTheSame(entry, lesson)) own.push(entry.summary);
  await rememberAuthorship(update.place.stateFolder, own);
  const promotion = await promoteIfDue(update, { ...entry, count }, occasion, own);
  const unused = (["fix", "rule"] as const).filter(
    (name) => lesson[name] && entry[name] && lesson[name] !== entry[name],
  );
  return { outcome: "repeat", id: entry.id, scope: entry.scope, count, similar: [], unused, promotion };
}

function withLinks({ block }: StoredEntry, ids: string[]): string | undefined {
  const added = ids.filter((id) => !linksOf(block).includes(id));
  if (added.length === 0) return undefined;
  return [fieldOf(block, "See Also").replace(/^\(?(?:n\/a|none|-|无)\)?$/i, ""), ...added]
    .filter(Boolean)
    .join(", ");
}
