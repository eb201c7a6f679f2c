import { changeRules, nameOfPlace, readBook, type Scope } from "@ochre/rulebook";
import { LearningsError } from "./error.ts";
import type { Changes } from "./format/edit.ts";
import { fieldOf, type StoredEntry } from "./format/entry.ts";
import { sourceOf } from "./format/span.ts";
import { shorten } from "./format/text.ts";
import { cleanText, type Lesson, redactFor } from "./lesson.ts";
import { rememberAuthorship } from "./promotion/authorship.ts";
import { findOwnRule } from "./promotion/demote.ts";
import { findWaiting } from "./promotion/promote.ts";
import { saveWithRule } from "./promotion/revise.ts";
import { bookOf, type Place } from "./store/place.ts";
import { listCopies, requireEntry } from "./store/read.ts";
import { Update, updateStore } from "./store/update.ts";

const TEXTS = ["summary", "details", "context", "command", "error", "fix", "rule", "title"] as const;

export type EditOptions = Place & { id: string } & Partial<
    Pick<Lesson, (typeof TEXTS)[number] | "priority" | "scope">
  >;

export interface Edited {
  id: string;
  scope: Scope;
  /** The entry's rule, if it had to change too. */
  revised?: { rule: string; target: string };
}

/** Replaces the given texts of an entry and of the rule made from it, or moves both to another scope. */
export function editEntry(options: EditOptions): Promise<Edited> {
  const hasChanges = options.priority !== undefined || TEXTS.some((name) => options[name] !== undefined);
  const edit = async (update: Update) => {
    const entry = requireEntry(update.store, options.id);
    const { scope = entry.scope } = options;
    if (!hasChanges && !options.scope)
      throw new LearningsError("usage", "Say what to change, as in --summary TEXT or --scope personal.");
    const changes = planChanges(entry, options, scope);
    // The entry moves first, so that a text which is meant to be private never reaches the project.
    if (scope !== entry.scope) await move(update, entry, scope);
    const current = scope === entry.scope ? update : new Update(update.place);
    const revised = hasChanges
      ? await rewrite(current, requireEntry(current.store, entry.ref), changes)
      : undefined;
    return { id: entry.id, scope, revised };
  };
  return updateStore(options, edit, { mayCreate: options.scope === "project" });
}

function planChanges(entry: StoredEntry, options: EditOptions, scope: Scope): Changes {
  const given = TEXTS.filter((name) => options[name] !== undefined);
  const { title, error, ...texts }: Partial<Record<(typeof TEXTS)[number], string>> = Object.fromEntries(
    given.map((name) => [name, cleanText(name, options[name], scope)]),
  );
  if (texts.summary === "")
    throw new LearningsError("usage", "The summary is empty. Say in a sentence what happened.");
  const isNamedBySummary = entry.title === shorten(entry.summary, 60);
  // What a resolution says is recalled before the suggested fix.
  const hasResolution = entry.block.firstSections.resolution !== undefined;
  const Resolution = texts.fix === undefined ? undefined : (hasResolution && texts.fix) || null;
  return {
    replace: { ...texts, output: error },
    title: title ?? (isNamedBySummary && texts.summary ? shorten(texts.summary, 60) : undefined),
    fields: { Priority: options.priority, Resolution },
  };
}

async function rewrite(update: Update, entry: StoredEntry, changes: Changes) {
  const { summary = "", command = "", fix = "", rule = "" } = changes.replace ?? {};
  update.log("edit", { ...entry, summary: summary || entry.summary });
  await rememberAuthorship(update.place.stateFolder, [summary, command, fix, rule]);
  return saveWithRule(update, entry, changes);
}

async function move(update: Update, entry: StoredEntry, scope: Scope): Promise<void> {
  const { project, place, store, now } = update;
  if (entry.block.isYaml || entry.block.level !== 2 || entry.ref !== entry.id) {
    throw new LearningsError(
      "refused",
      `${entry.ref} cannot be moved as it is written. Record it again with --scope ${scope}, and remove it from ${entry.file}.`,
    );
  }
  const book = readBook(bookOf(place));
  const rule = findOwnRule(book, entry) ?? findWaiting(book, entry, "");
  const source = redactFor(scope)(sourceOf(update.fileOf(entry), entry.block));
  const file = update.insert(scope, { id: entry.id, type: entry.type, source });
  for (const copy of listCopies(store, [entry])) update.remove(copy.entry, copy.file);
  update.log("add", { ...entry, file });
  await update.save(
    async () => rule && changeRules(bookOf(place), (book) => book.setScope(rule.id, scope), { now }),
  );
  if (!rule || !fieldOf(entry.block, "Promoted-To")) return;
  const after = new Update(place);
  const target = nameOfPlace(project, readBook(bookOf(place)).get(rule.id).file);
  after.edit(requireEntry(after.store, entry.id), { fields: { "Promoted-To": target } });
  await after.save();
}
