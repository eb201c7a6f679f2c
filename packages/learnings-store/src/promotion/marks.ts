import { isSameRule } from "@ochre/instruction-files";
import { type NewRule, nameOfPlace, readBook } from "@ochre/rulebook";
import type { Changes } from "../format/edit.ts";
import { fieldOf, type StoredEntry } from "../format/entry.ts";
import { inline } from "../format/render.ts";
import { dayOf } from "../format/text.ts";
import { cleanText } from "../lesson.ts";
import { bookOf, type Place } from "../store/place.ts";
import { entriesNamed, readCheckout, readStore } from "../store/read.ts";
import { type Update, updateStore } from "../store/update.ts";
import { namesEntry } from "./names-entry.ts";
import { OCCURRENCES } from "./rule.ts";

const NO_STATUS = "none";

export interface PromotedRule {
  rule: string;
  file: string;
  /** All three are `null` for a rule that was typed into the block by hand. */
  entry: string | null;
  date: string | null;
  count: number | null;
}

export function listPromotedRules(project: string): PromotedRule[] {
  const { entries } = readCheckout(project);
  return rulesInPromotedBlocks(project).map(({ text: rule, file }) => {
    const entry = entries.find((entry) => holdsRule(entry, rule));
    const date = (entry && fieldOf(entry.block, "Promoted-On")) || null;
    return {
      rule,
      file: nameOfPlace(project, file),
      entry: entry?.ref ?? null,
      date,
      count: entry?.count ?? null,
    };
  });
}

const rulesInPromotedBlocks = (project: string) =>
  readBook({ project }).rules.filter(({ block }) => block === "promoted");

export function describePromotion(
  { ref, count, scope }: StoredEntry,
  text: string,
  file: string | undefined,
): NewRule {
  const evidence =
    count >= OCCURRENCES
      ? ({ evidence: "recurrence", seen: `promoted by recurrence alone, seen ${count} times` } as const)
      : ({ evidence: "none", seen: "promoted on request, untested" } as const);
  return {
    text,
    file,
    block: file === undefined ? undefined : "promoted",
    scope,
    origin: "promotion",
    source: ref,
    entries: [ref],
    ...evidence,
  };
}

export function holdsRule({ block }: StoredEntry, rule: string): boolean {
  const own = fieldOf(block, "Promoted-Rule");
  return own !== "" && isSameRule(own, rule);
}

/** The fields of a promoted entry, with what it takes to restore its status. */
export function promotedFields({ block }: StoredEntry, target: string): Changes["fields"] {
  return {
    Status: "promoted",
    "Promoted-To": target,
    "Promoted-From": fieldOf(block, "Status") || NO_STATUS,
    Demoted: null,
  };
}

export function unpromotedFields({ block, state }: StoredEntry): Changes["fields"] {
  const before = fieldOf(block, "Promoted-From") || "pending";
  const Status = state !== "promoted" ? undefined : before === NO_STATUS ? null : before;
  return { Status, "Promoted-To": null, "Promoted-From": null };
}

/** The project rules that were promoted from this entry, whatever became of them. */
const listOwnRules = ({ place }: Update, entry: StoredEntry) =>
  readBook(bookOf(place)).rules.filter((rule) => rule.block === "promoted" && namesEntry(rule, entry));

type Marking = Place & { ids: string[]; target?: string };

/** Records that something else has put these entries' rules into `target`. Resolves to the entries changed. */
export function markPromoted(options: Marking & { target: string }): Promise<string[]> {
  return mark(options, (update, entry, target) => {
    if (entry.state.startsWith("promoted")) return false;
    // A teammate's Ochre has only this record to find the rule by.
    const rule = listOwnRules(update, entry).find(({ status }) => status === "active");
    const record = rule && { "Promoted-On": dayOf(update.now), "Promoted-Rule": rule.text };
    update.edit(entry, { fields: { ...promotedFields(entry, target), ...record } });
    update.log("promote", entry, target);
    return true;
  });
}

/** Reverses `markPromoted`, and leaves alone an entry that was promoted in another way or to another `target`. */
export function unmarkPromoted(options: Marking): Promise<string[]> {
  return mark(options, (update, entry, target) => {
    const field = (name: "Promoted-To" | "Promoted-From" | "Promoted-Rule") => fieldOf(entry.block, name);
    const isOther = target !== "" && field("Promoted-To") !== target;
    const own = listOwnRules(update, entry);
    const hasEnded = own.length > 0 && own.every(({ status }) => status !== "active");
    if (isOther || !field("Promoted-From") || (field("Promoted-Rule") && !hasEnded)) return false;
    update.edit(entry, {
      fields: { ...unpromotedFields(entry), "Promoted-On": null, "Promoted-Rule": null },
    });
    update.log("demote", entry, field("Promoted-To"));
    return true;
  });
}

/** Records that these entries' rule is now in `target`, and reads `rule`. A teammate's Ochre goes by those fields. */
export function followRule(options: Marking & { target: string; rule?: string }): Promise<string[]> {
  return mark(options, (update, entry, target) => {
    const written = fieldOf(entry.block, "Promoted-Rule");
    const rule = written && (options.rule ?? written);
    const isCurrent = fieldOf(entry.block, "Promoted-To") === target && rule === written;
    if (entry.state !== "promoted" || isCurrent) return false;
    update.edit(entry, { fields: { "Promoted-To": target, "Promoted-Rule": rule || undefined } });
    return true;
  });
}

/** An entry that has since been deleted, or whose ID has become ambiguous, is passed over. */
async function mark(
  options: Marking,
  change: (update: Update, entry: StoredEntry, target: string) => boolean,
) {
  if (options.ids.length === 0 || readStore(options).entries.length === 0) return [];
  const target = inline(cleanText("target", options.target));
  return updateStore(options, async (update) => {
    const named = options.ids
      .map((id) => entriesNamed(update.store, id))
      .filter((found) => found.length === 1);
    const changed = [...new Set(named.flat())].filter((entry) => change(update, entry, target));
    if (changed.length > 0) await update.save();
    return changed.map((entry) => entry.ref);
  });
}
