// Decides which of a night's offers go into force, and puts them there.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { chooseRuleFile, type HostName } from "@ochre/instruction-files/hosts";
import type { Book, Rule } from "@ochre/rulebook";
import type { Edit } from "../consolidate/edit.ts";
import { SleepError } from "../error.ts";
import type { Offer, RuleChange, Workspace } from "./records.ts";
import { keepsEvidence } from "./staged.ts";

export interface Accepted {
  edit: Edit;
  change: RuleChange;
  /** Empty for a rule that is in the book alone. */
  path: string;
}

/** How the user asked for the rules: each by its ID, by naming their night, with a plain `adopt`, or not at all. */
export type Asked = "by_id" | "by_night" | "plainly" | "unattended";

/** A string says why an offer was left out. */
export function acceptOffer(book: Book, workspace: Workspace, offer: Offer, asked: Asked): Accepted | string {
  const rule = book.rules.find(({ id }) => id === offer.rule.id) ?? book.propose(offer.rule);
  if (rule.status === "rejected" && rule.ended === "undone" && (asked === "by_id" || asked === "by_night"))
    book.reopen(rule.id);
  if (asked !== "by_id") {
    const reason = reasonToLeave(book, rule, asked);
    if (reason) return `Left out "${rule.text}": ${reason}.`;
  }
  if (rule.status === "pending" && !rule.isRemoval) settleFile(workspace, rule, offer.edit);
  const old = book.predecessorOf(rule);
  const from = old?.status === "active" ? old.text : undefined;
  const reopened = from !== undefined && rule.contradicts ? old?.entries : undefined;
  const position = old && book.positionOf(old);
  book.accept(rule.id);
  const change = { reopened, from, position, ...(!rule.isRemoval && { to: rule.text, id: rule.id }) };
  if (!change.from && !change.to) return `"${rule.text}" had been removed already.`;
  const edit = { ...offer.edit, content: change.to ?? "" };
  return { edit, change, path: (rule.isRemoval ? old?.file : rule.file) ?? "" };
}

function reasonToLeave(book: Book, rule: Rule, asked: Asked): string | undefined {
  if (rule.status === "active") return "it is in force already";
  if (rule.status === "rejected" || (!rule.isRemoval && book.findRefused(rule.text)))
    return "you said no to it";
  if (!keepsEvidence(rule) || (asked === "unattended" && rule.evidence === "simulated"))
    return `its evidence is now "${rule.evidence}". To take it anyway: ochre sleep adopt --only ${rule.id}`;
  // A lesson can be promoted, or written in by hand, while its proposal waits.
  const where = !rule.replaces && book.findInForce(rule.text)?.where;
  if (!where) return undefined;
  book.remove(rule.id, "replaced");
  return `${where} already has it`;
}

/** A memory file is looked for again before one is created, since a new file can switch off an existing one. */
function settleFile({ project, env }: Workspace, rule: Rule, { target }: Edit): void {
  const { file, template, block } = rule;
  if (!file || existsSync(file) || template || block !== "learned") return;
  if (target === "skill") {
    throw new SleepError(
      "refused",
      `${file} was moved or deleted after staging. Nothing was changed. Put it back, or run the night again.`,
    );
  }
  const hosts: HostName[] = basename(file) === "AGENTS.md" ? ["codex", "opencode"] : ["claude"];
  rule.file = chooseRuleFile({ project, env, hosts });
}
