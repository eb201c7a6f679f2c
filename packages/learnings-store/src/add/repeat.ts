import { LearningsError } from "../error.ts";
import { FILLABLE_SECTIONS } from "../format/edit.ts";
import { fieldOf, type StoredEntry, withLinks } from "../format/entry.ts";
import { PRIORITIES } from "../format/vocabulary.ts";
import type { CleanLesson } from "../lesson.ts";
import { countOccurrence, saysTheSame } from "../occurrences.ts";
import { rememberAuthorship } from "../promotion/authorship.ts";
import { type Occasion, promoteIfDue } from "../promotion/automatic.ts";
import { writeScores } from "../promotion/value.ts";
import { confirmRefused } from "../refusal/confirm.ts";
import { requireEntry } from "../store/read.ts";
import type { Update } from "../store/update.ts";
import type { Added } from "./added.ts";

/** Counts a lesson on the entry that holds it. A `twin` is another entry that is now known to be the same lesson. */
export async function repeat(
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

/** A `repeatOf` that is no entry's ID can be that of a rejected rule. */
export async function repeatRefused(
  { place }: Update,
  id: string,
  entry: StoredEntry | undefined,
): Promise<Added> {
  const refusal = await confirmRefused(place, id, entry);
  if (!refusal) throw new LearningsError("usage", `No entry has the ID ${id}. See \`ochre learn list\`.`);
  const rest = { similar: [], unused: [], refusal };
  if (!entry) return { outcome: "declined", id, scope: "personal", count: 0, ...rest };
  return { outcome: "repeat", id: entry.id, scope: entry.scope, count: entry.count, ...rest };
}
