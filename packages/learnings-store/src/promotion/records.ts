import { resolve } from "node:path";
import { isInside } from "@ochre/instruction-files";
import type { NewRule } from "@ochre/rulebook";
import { fieldOf, type StoredEntry } from "../format/entry.ts";
import { readCheckout } from "../store/read.ts";
import { describePromotion } from "./marks.ts";

/**
 * What the project's entries say about their promoted rules, for a book that did not see them promoted. Such a rule
 * may be a teammate's, so it counts as found in its file. The entry keeps it in force when a generator wipes the block.
 */
export function promotedRuleRecords(project: string): NewRule[] {
  return readCheckout(project).entries.flatMap((entry): NewRule[] => {
    const record = entry.state === "promoted" && readPromotion(project, entry);
    const activatedAt = fieldOf(entry.block, "Promoted-On") || undefined;
    return record ? [{ ...record, origin: "file", activatedAt }] : [];
  });
}

/** The rule that an entry says it was promoted to, if that is in a Markdown file of the project. */
export function readPromotion(project: string, entry: StoredEntry): NewRule | undefined {
  const text = fieldOf(entry.block, "Promoted-Rule");
  const file = resolve(project, fieldOf(entry.block, "Promoted-To"));
  if (!text || !isInside(project, file) || !/\.md$/i.test(file)) return undefined;
  return { ...describePromotion(entry, text, file), status: "active" };
}
