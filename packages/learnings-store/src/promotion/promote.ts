import { join } from "node:path";
import { chooseRuleFile, HOST_NAMES } from "@ochre/instruction-files/hosts";
import {
  type Book,
  changeRules,
  finishKilledChange,
  nameOfPlace,
  type Rule,
  readBook,
} from "@ochre/rulebook";
import { LearningsError } from "../error.ts";
import { fieldOf, type StoredEntry } from "../format/entry.ts";
import { dayOf } from "../format/text.ts";
import { cleanText, RULE_KINDS, type RuleKind } from "../lesson.ts";
import { bookOf, type Place } from "../store/place.ts";
import { requireEntry } from "../store/read.ts";
import { type Update, updateStore } from "../store/update.ts";
import { describePromotion, promotedFields } from "./marks.ts";
import { composeRule, listWordings, MAX_RULE_LENGTH } from "./rule.ts";
import { requireValue, type Scores, type Value, writeScores } from "./value.ts";

export interface Promoted {
  /** `in_force`: the project had this rule already, so only the entry changed. */
  outcome: "promoted" | "in_force";
  id: string;
  rule: string;
  target: string;
  value: Value;
  /** One line for the user. */
  message: string;
}

export interface PromoteOptions extends Place {
  id: string;
  rule?: string;
  kind?: RuleKind;
  scores?: Scores;
}

export function promoteEntry(options: PromoteOptions): Promise<Promoted> {
  return updateStore(options, (update) => {
    const stored = requireEntry(update.store, options.id);
    if (stored.state.startsWith("promoted")) {
      const target = fieldOf(stored.block, "Promoted-To") || fieldOf(stored.block, "Skill-Path");
      throw new LearningsError("refused", `${stored.ref} is promoted already${target && `, to ${target}`}.`);
    }
    const entry = { ...stored, rule: cleanText("rule", options.rule, stored.scope) || stored.rule };
    const rule = composeRule(entry);
    if (rule) return applyPromotion(update, entry, rule, requireValue(entry, options.scores), options);
    throw new LearningsError(
      "refused",
      `${entry.ref} has no rule that stands on its own. Give one with --rule: at most ${MAX_RULE_LENGTH} characters, and not copied from tool output.`,
    );
  });
}

export async function applyPromotion(
  update: Update,
  entry: StoredEntry,
  proposed: string,
  value: Value,
  { kind, scores }: Pick<PromoteOptions, "kind" | "scores"> = {},
): Promise<Promoted> {
  const { project, place, now } = update;
  await finishKilledChange(bookOf(place));
  const book = readBook(bookOf(place));
  const { rule, inForce } = findWordingInForce(book, entry, proposed) ?? { rule: proposed };
  const file = fileFor(place, entry, kind);
  const target = inForce ?? nameOfPlace(project, file);
  const evidence = { VFM: writeScores(scores, entry), "VFM-Total": String(value.total) };
  const record = { "Promoted-On": dayOf(now), "Promoted-Rule": rule };
  update.edit(entry, { fields: { ...promotedFields(entry, target), ...record, ...evidence } });
  update.log("promote", { ...entry, summary: rule }, target);
  await update.save(
    async () =>
      inForce ??
      changeRules(
        bookOf(place),
        (book) => {
          rewordWaiting(book, entry, rule);
          const waiting = findWaiting(book, entry, rule);
          if (waiting) book.setScope(waiting.id, entry.scope);
          return book.add(describePromotion(entry, rule, file));
        },
        { now },
      ),
  );
  const message = inForce
    ? `${entry.ref} is marked promoted: its rule is already in ${target}.`
    : `Promoted ${entry.ref} to ${file ? target : `a ${entry.scope} rule`}: "${rule}" To undo: ochre learn demote ${entry.ref}`;
  return { outcome: inForce ? "in_force" : "promoted", id: entry.id, rule, target, value, message };
}

/** Every wording of an error holds its fix, so any of them that is in force will do. */
export function findWordingInForce(book: Book, entry: StoredEntry, proposed: string) {
  return (entry.type === "error" ? listWordings(entry) : [proposed])
    .map((rule) => ({ rule, inForce: book.findInForce(rule)?.where }))
    .find(({ inForce }) => inForce);
}

/** The pending rule that has this wording, or that was made from this entry. */
export function findWaiting(book: Book, { ref }: StoredEntry, text: string): Rule | undefined {
  const rule = book.find(text);
  if (rule?.status === "pending") return rule;
  return book.rules.find(
    ({ status, origin, entries }) => status === "pending" && origin === "promotion" && entries.includes(ref),
  );
}

/** An entry has one pending rule, however its fix changes. */
export function rewordWaiting(book: Book, entry: StoredEntry, text: string): void {
  const waiting = findWaiting(book, entry, text);
  if (waiting && !book.find(text)) book.edit(waiting.id, text);
}

function kindOf({ block, type }: StoredEntry): RuleKind {
  const written = fieldOf(block, "Kind").toLowerCase().replace("behaviour", "behavior");
  const isAboutTools = type === "error" || /^(?:tools?|工具)/i.test(fieldOf(block, "Area"));
  return RULE_KINDS.find((kind) => kind === written) ?? (isAboutTools ? "tool" : "workflow");
}

/** Only a project rule has a file. Where hosts tie, a workflow rule goes to AGENTS.md, which other agents read too. */
export function fileFor(
  { project, env }: Place,
  entry: StoredEntry,
  kind = kindOf(entry),
): string | undefined {
  if (entry.scope !== "project") return undefined;
  if (kind !== "workflow") return join(project, kind === "tool" ? "TOOLS.md" : "SOUL.md");
  return chooseRuleFile({ project, env, hosts: [...new Set(["codex", "opencode", ...HOST_NAMES] as const)] });
}
