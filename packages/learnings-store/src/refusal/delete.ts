import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readTextFile, realLocation, removeEmptyFolders } from "@ochre/instruction-files";
import { isRewording, isSameLesson } from "@ochre/prompt-reading/words";
import { type Book, changeRules, readBook } from "@ochre/rulebook";
import { LearningsError } from "../error.ts";
import { fieldOf, linksOf, type StoredEntry } from "../format/entry.ts";
import { originalOf } from "../occurrences.ts";
import { findOwnRule, recordOf } from "../promotion/demote.ts";
import { holdsRule } from "../promotion/marks.ts";
import { namesEntry } from "../promotion/names-entry.ts";
import { composeRule, listWordings } from "../promotion/rule.ts";
import { forgetSightings } from "../promotion/sightings.ts";
import { bookOf, type Place } from "../store/place.ts";
import { writeList } from "../store/private-list.ts";
import { listCopies, requireEntry } from "../store/read.ts";
import { type Update, updateStore } from "../store/update.ts";
import { eraseEchoes } from "./echoes.ts";
import { readTraces, readTracesIn, traceOf, tracesPath } from "./traces.ts";

interface Deleted {
  id: string;
  /** Entries that had been confirmed as repeats of it, and went with it. */
  repeats: string[];
  /** The IDs of the rules that were made from it. */
  rules: string[];
  /** The skills that were extracted from it. */
  skills: string[];
  /** Another entry that was promoted to the same rule, which therefore stays. */
  sharedWith?: string;
  /** Whether the last commit has it, so that it stays in the repository's history. */
  committed: boolean;
}

interface DeleteOptions extends Place {
  id: string;
  /** Gets what the entry and its rules said, for a caller that has more places to clear. */
  alsoErase?: (texts: string[]) => Promise<void>;
}

/** Removes an entry, its rule and its log rows from every worktree, and keeps hashes by which to know it again. */
export function deleteEntry(options: DeleteOptions): Promise<Deleted> {
  return updateStore(options, async (update) => {
    const { store, place, now } = update;
    const entry = requireEntry(store, options.id);
    const repeats = store.entries.filter((other) => other !== entry && originalOf(store, other) === entry);
    const doomed = [entry, ...repeats];
    const ids = doomed.map(({ id }) => id);
    const copies = listCopies(store, doomed);
    for (const copy of copies) update.remove(copy.entry, copy.file);
    for (const { id, type, file } of doomed) update.log("delete", { id, type, file, summary: "" });
    unlink(update, doomed);

    const bookPlace = { ...bookOf(place), imports: doomed.flatMap((one) => recordOf(update, one)) };
    const book = readBook(bookPlace);
    const own = doomed.map((one) => findOwnRule(book, one));
    const made = book.rules.filter(
      (rule) => own.includes(rule) || doomed.some((one) => namesEntry(rule, one)),
    );
    const sharerOf = (text: string) =>
      store.entries.find((other) => !doomed.includes(other) && holdsRule(other, text));
    const rules = made.filter(({ text }) => !sharerOf(text)).map(({ id }) => id);
    const skills = (await Promise.all(doomed.map((one) => findSkill(update, one)))).flat();
    const texts = copies.flatMap((copy) => textsOf(copy.entry));
    const committed = update.isCommitted(entry);

    // The entry goes last, so that a run which fails or is killed can be repeated.
    await update.save(async () => {
      const erased = await changeRules(bookPlace, (book) => eraseRules(book, rules, doomed), { now });
      await options.alsoErase?.([...new Set([...texts, ...erased.wordings])]);
      for (const one of doomed) await keepTrace(update, one, erased.ids);
      for (const { location } of skills) {
        await rm(location);
        await removeEmptyFolders([dirname(location)]);
      }
      await forgetSightings(place, ids);
      eraseEchoes(place, doomed, now);
    });
    return {
      id: entry.id,
      repeats: ids.slice(1),
      rules,
      skills: skills.map(({ path }) => path),
      sharedWith: made.map(({ text }) => sharerOf(text)?.ref).find(Boolean),
      committed,
    };
  });
}

/** The deleted entries. Their texts are not kept. */
export const listDeleted = (place: Place) =>
  readTraces(place).map(({ id, type, scope, deletedAt }) => ({ id, type, scope, deletedAt }));

/** Forgets a deletion, so that the lesson can be recorded, recalled and promoted again. */
export function allowDeleted(options: Place & { id: string }): Promise<{ id: string }> {
  return updateStore(options, async ({ place, now }) => {
    const trace = readTraces(place).find(({ id }) => id.toUpperCase() === options.id.trim().toUpperCase());
    const path = trace && tracesPath(place, trace.scope);
    if (!trace || !path)
      throw new LearningsError(
        "usage",
        `No deleted entry has the ID ${options.id}. See \`ochre learn list --deleted\`.`,
      );
    await changeRules(
      bookOf(place),
      (book) => {
        const erased = book.rules.filter(
          ({ id, status }) => status === "rejected" && trace.rules?.includes(id),
        );
        for (const rule of erased) book.rules.splice(book.rules.indexOf(rule), 1);
      },
      { now },
    );
    await writeList(
      path,
      readTracesIn(path).filter(({ id }) => id !== trace.id),
    );
    return { id: trace.id };
  });
}

/** A lesson that never had a rule gets an erased one, so that no night proposes it either. */
function eraseRules(book: Book, made: string[], entries: StoredEntry[]) {
  const ids = [...made];
  const wordings = made.flatMap((id) => book.erase(id));
  for (const entry of entries) {
    const text = composeRule(entry);
    if (!text) continue;
    // A night may have found the same lesson, and worded it in its own way.
    const alike = book.rules.filter(
      (rule) =>
        rule.status !== "active" &&
        !(rule.guard || rule.isRemoval || rule.sketches) &&
        (rule.status === "pending" ? isRewording : isSameLesson)(text, rule.text),
    );
    if (alike.length === 0 && !book.find(text) && !book.findRefused(text))
      alike.push(book.propose({ text, scope: entry.scope, origin: "promotion", source: entry.id }));
    wordings.push(...alike.flatMap(({ id }) => book.erase(id)));
    ids.push(...alike.map(({ id }) => id));
  }
  return { ids, wordings };
}

const textsOf = (entry: StoredEntry) =>
  [
    ...listWordings(entry),
    fieldOf(entry.block, "Promoted-Rule"),
    entry.rule,
    entry.summary,
    entry.fix,
    entry.details,
  ].filter(Boolean);

async function keepTrace({ place, now }: Update, entry: StoredEntry, rules: string[]): Promise<void> {
  const path = tracesPath(place, entry.scope);
  if (!path) return;
  const trace = { ...traceOf(entry), deletedAt: now.toISOString(), rules };
  const isEarlierTry = ({ id, subjects }: Pick<typeof trace, "id" | "subjects">) =>
    id === trace.id && subjects[0]?.key === trace.subjects[0]?.key;
  await writeList(path, [...readTracesIn(path).filter((other) => !isEarlierTry(other)), trace]);
}

function unlink(update: Update, doomed: StoredEntry[]): void {
  const ids = doomed.filter(({ id, ref }) => id === ref).map(({ id }) => id);
  for (const other of update.store.entries.filter((entry) => !doomed.includes(entry))) {
    if (!linksOf(other.block).some((id) => ids.includes(id)) || update.fileOf(other).flaw) continue;
    const links = fieldOf(other.block, "See Also").split(/\s*,\s*/);
    update.edit(other, {
      fields: { "See Also": links.filter((id) => !ids.includes(id)).join(", ") || null },
    });
  }
}

/** Anyone can write a Skill-Path, so the file counts only if it is where `extract` writes and says what the entry says. */
async function findSkill({ project }: Update, { block, summary }: StoredEntry) {
  const path = fieldOf(block, "Skill-Path");
  if (!/^\.claude\/skills\/[a-z\d-]+\/SKILL\.md$/.test(path)) return [];
  const location = await realLocation(join(project, path), project);
  const skill = (await readTextFile(location)) ?? "";
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  return summary && letters(skill).includes(letters(`Situation${summary}`)) ? [{ path, location }] : [];
}
