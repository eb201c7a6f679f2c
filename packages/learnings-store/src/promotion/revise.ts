import { isSameRule } from "@ochre/instruction-files";
import { type Book, changeRules, nameOfPlace, readBook } from "@ochre/rulebook";
import type { Changes } from "../format/edit.ts";
import { fieldOf, type StoredEntry } from "../format/entry.ts";
import { bookOf } from "../store/place.ts";
import type { Update } from "../store/update.ts";
import { findOwnRule } from "./demote.ts";
import { holdsRule } from "./marks.ts";
import { findWaiting } from "./promote.ts";
import { listWordings } from "./rule.ts";

/**
 * Saves changes to an entry, and carries them into the active or pending rule that was made from its old texts. The
 * rule is written first. After a kill the entry therefore has its old texts, and the same change finishes the work.
 */
export async function saveWithRule(update: Update, entry: StoredEntry, changes: Changes) {
  const place = bookOf(update.place);
  const revision = planRevision(update, readBook(place), entry, changes);
  if (!revision) {
    update.edit(entry, changes);
    await update.save();
    return undefined;
  }
  const { id, status, evidence, seen, file, rule } = revision;
  const target = nameOfPlace(update.project, file);
  const isRecorded = fieldOf(entry.block, "Promoted-Rule") !== "";
  update.edit(entry, {
    ...changes,
    fields: { ...changes.fields, "Promoted-Rule": isRecorded ? rule : undefined },
  });
  if (isRecorded) update.log("promote", { ...entry, summary: rule }, target);
  await update.save(() =>
    changeRules(place, (book) => {
      book.edit(id, rule);
      // A pending rule waits for the same reason as before.
      if (status === "pending" && evidence === "recurrence") book.judge(id, { text: rule, evidence, seen });
    }),
  );
  return status === "active" ? { rule, target } : undefined;
}

/**
 * The entry's rule, with its new wording in `rule`. One that someone has worded otherwise stays, unless the entry's
 * own rule is what changed. So does one that another entry shares.
 */
function planRevision(update: Update, book: Book, before: StoredEntry, changes: Changes) {
  const own = findOwnRule(book, before) ?? findWaiting(book, before, "");
  if (!own || update.store.entries.some((other) => other !== before && holdsRule(other, own.text)))
    return undefined;
  const after = update.preview(before, changes);
  const fits = (entry: StoredEntry) => listWordings(entry).some((wording) => isSameRule(wording, own.text));
  // A rule that fits only the new texts was written by a run that was killed.
  if (fits(after)) return fits(before) ? undefined : { ...own, rule: own.text };
  const [rule] = listWordings(after);
  return rule && (fits(before) || after.rule !== before.rule) ? { ...own, rule } : undefined;
}
