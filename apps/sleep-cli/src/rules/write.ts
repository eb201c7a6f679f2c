import { listWorktrees } from "@ochre/instruction-files/project";
import { describeMisses, missesOf, offerGlobal, readBook, type Scope } from "@ochre/rulebook";
import { removeRules } from "@ochre/skillopt-engine";
import { CliError } from "../failure.ts";
import { type Outcome, paragraphs } from "../output.ts";
import { acceptRules, changeRule } from "./decide.ts";
import { summarise, toJson } from "./describe.ts";
import { openRules, type Rules, type RulesFlags } from "./open.ts";

export async function accept(ids: string[], flags: RulesFlags): Promise<Outcome> {
  const rules = await openRules(flags);
  return reportAccepted(
    rules,
    await acceptRules(rules, (book) => ids.map((id) => book.get(id)), flags.scope),
  );
}

export async function add(text: string, flags: RulesFlags): Promise<Outcome> {
  const rules = await openRules(flags);
  const request = { text, scope: flags.scope };
  return reportAccepted(rules, await acceptRules(rules, (book) => [book.request(request)], flags.scope));
}

function reportAccepted(rules: Rules, { ids, adoption }: Awaited<ReturnType<typeof acceptRules>>) {
  if (!adoption) return report(rules, "Active:", ids, []);
  const ended = adoption.files.flatMap(({ removed }) => removed).map((text) => `Removed "${text}"`);
  return report(rules, "Accepted:", ids, [...ended, ...adoption.notes, "To take it back: ochre rules undo"]);
}

export async function remove(ids: string[], flags: RulesFlags): Promise<Outcome> {
  const rules = await openRules(flags);
  const { rules: ended, notes } = await removeRules(rules.workspace, ids);
  const book = await rules.read();
  const stillSaid = ended.flatMap(({ text, isRemoval }) => {
    const found = !isRemoval && book.findInForce(text);
    return found
      ? [
          `${found.rule ? `The rule ${found.rule.id}` : `Your own text in ${found.where}`} still says the same.`,
        ]
      : [];
  });
  const endedIds = ended.map(({ id }) => id);
  const otherCheckouts = listWorktrees(rules.project)
    .filter((project) => project !== rules.project)
    .filter((project) =>
      readBook({ project, env: process.env }).rules.some(
        ({ id, status }) => endedIds.includes(id) && status === "active",
      ),
    )
    .map((project) => `The worktree ${project} has it in its own file, until it gets this change.`);
  const again = `To change your mind: ochre rules accept ${endedIds.join(" ")}`;
  return report(rules, "Not in force, and not proposed again:", endedIds, [
    ...stillSaid,
    ...otherCheckouts,
    ...notes,
    again,
  ]);
}

export async function edit(id: string, text: string, flags: RulesFlags): Promise<Outcome> {
  if (!text.trim()) throw new CliError("usage", `Give the new wording: ochre rules edit ${id} "TEXT"`);
  const rules = await openRules(flags);
  return reportChanged(rules, "Edited:", await changeRule(rules, (book) => book.edit(id, text)));
}

export async function changeScope(id: string, flags: RulesFlags & { scope: Scope }): Promise<Outcome> {
  const rules = await openRules(flags);
  return reportChanged(
    rules,
    `Now ${flags.scope}:`,
    await changeRule(rules, (book) => book.setScope(id, flags.scope)),
  );
}

function reportChanged(rules: Rules, heading: string, changed: Awaited<ReturnType<typeof changeRule>>) {
  const next = changed.rules.map(({ id, status }) =>
    status === "pending"
      ? `It is still pending. To put it in force: ochre rules accept ${id}`
      : "To go back, run this command with the former value. `ochre rules undo` does not revert it.",
  );
  return report(
    rules,
    heading,
    changed.rules.map(({ id }) => id),
    [...changed.notes, ...next],
  );
}

/** The rules as they are now. In JSON, the fields of the first also stand at the top. */
async function report(rules: Rules, heading: string, ids: string[], notes: string[]): Promise<Outcome> {
  const all = await rules.list();
  const changed = all.filter(({ id }) => ids.includes(id));
  const active = changed.filter(({ status, guard }) => status === "active" && !guard);
  const missed = active.flatMap(missesOf);
  const listed = changed.map(toJson);
  const copies = rules.describeCopies(changed);
  return {
    json: { ok: true, ...listed[0], rules: listed, missed, notes: [...copies, ...notes] },
    text: paragraphs(
      [changed.length > 0 && heading, ...changed.map((rule) => summarise(rule, rules.project))],
      [...copies, ...describeMisses(missed), ...active.flatMap(offerGlobal), ...notes],
    ),
  };
}
