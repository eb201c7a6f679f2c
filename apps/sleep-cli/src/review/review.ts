import { isCancel, select, text } from "@clack/prompts";
import { type ListedRule, type Scope, saveHandEdits } from "@ochre/rulebook";
import { removeRules } from "@ochre/skillopt-engine";
import { type Outcome, paragraphs, printable } from "../output.ts";
import { acceptRules, changeRule } from "../rules/decide.ts";
import { SCOPES, summarise } from "../rules/describe.ts";
import { openRules, type Rules, type RulesFlags } from "../rules/open.ts";
import { drawRule } from "./screen.ts";

type Answer = "accept" | "accept_global" | "edit" | "scope" | "reject" | "skip";

/** Goes through the pending rules. Each answer is saved at once, so leaving early loses none. */
export async function review(flags: RulesFlags): Promise<Outcome> {
  const rules = await openRules(flags);
  await saveHandEdits({ project: rules.project, env: process.env });
  let all = await rules.list();
  const queue = all.filter(({ status }) => status === "pending").map(({ id }) => id);
  if (queue.length === 0) return { json: {}, text: "No rule is waiting for review." };
  let lastOutcome: string | undefined;
  for (let index = 0; index < queue.length; ) {
    const rule = all.find(({ id, status }) => id === queue[index] && status === "pending");
    if (!rule) {
      index++;
      continue;
    }
    drawRule({ rule, all, project: rules.project, position: `${index + 1} of ${queue.length}`, lastOutcome });
    const answer = await ask(rule);
    if (isCancel(answer)) break;
    if (answer === "skip") index++;
    lastOutcome = await act(rules, rule, answer).catch(describeRefusal);
    all = await rules.list();
  }
  console.clear();
  return { json: {}, text: summariseReview(all, queue, rules) };
}

function ask({ alsoIn, isRemoval, block, guard, evidence }: ListedRule) {
  const options: [Answer, string, boolean][] = [
    ["accept", "Accept", true],
    ["accept_global", "Accept for all my projects", alsoIn.length > 0],
    ["edit", guard ? "Edit its message" : "Edit", !isRemoval],
    ["scope", "Change scope", !isRemoval && block !== "skill"],
    ["reject", "Reject, for good", true],
    ["skip", "Skip", true],
  ];
  return select<Answer>({
    message: "What should become of this rule? (Esc leaves)",
    // A stray Enter must not switch on a guard, or a rule that only a simulation speaks for.
    initialValue: guard || evidence === "simulated" ? "skip" : "accept",
    showInstructions: false,
    options: options.filter(([, , isOffered]) => isOffered).map(([value, label]) => ({ value, label })),
  });
}

/** Gives a line for the top of the next screen. */
async function act(rules: Rules, rule: ListedRule, answer: Answer): Promise<string | undefined> {
  const { id } = rule;
  switch (answer) {
    case "accept":
    case "accept_global":
      await acceptRules(rules, (book) => [book.get(id)], answer === "accept" ? undefined : "global");
      return `Accepted ${id}.`;
    case "reject":
      await removeRules(rules.workspace, [id]);
      return `Rejected ${id}.`;
    case "edit": {
      const initialValue = printable(rule.guard?.message ?? rule.text);
      const wording = await text({ message: "New wording", initialValue });
      if (isCancel(wording) || wording === initialValue) return undefined;
      await changeRule(rules, (book) => book.edit(id, wording));
      return `Reworded ${id}. It is still pending.`;
    }
    case "scope": {
      const options = Object.entries(SCOPES).map(([value, whom]) => ({
        value: value as Scope,
        label: `${value}: ${whom}`,
      }));
      const scope = await select<Scope>({
        message: "Whom should it apply to?",
        options,
        initialValue: rule.scope,
      });
      if (isCancel(scope)) return undefined;
      await changeRule(rules, (book) => book.setScope(id, scope));
      return `${id} is now ${scope}. It is still pending.`;
    }
    case "skip":
      return `Skipped ${id}.`;
  }
}

/** An expected failure carries a code. The rule stays on the screen, under the reason. */
function describeRefusal(error: Error & { code?: unknown }): string {
  if (typeof error.code !== "string") throw error;
  return `That did not work: ${error.message}`;
}

function summariseReview(all: ListedRule[], queue: string[], { project, describeCopies }: Rules): string {
  const having = (status: ListedRule["status"]) =>
    all.filter((rule) => queue.includes(rule.id) && rule.status === status);
  const group = (heading: string, rules: ListedRule[], next: string) =>
    rules.length > 0 ? [heading, ...rules.map((rule) => summarise(rule, project)), next] : [];
  // An accepted removal leaves no rule of its own.
  const removals = queue.filter((id) => !all.some((rule) => rule.id === id)).length;
  const left = having("pending").length;
  return paragraphs(
    group("Accepted:", having("active"), "`ochre rules undo` takes back the last one."),
    describeCopies(having("active")),
    [removals > 0 && `Accepted ${removals} removal(s).`],
    group("Rejected:", having("rejected"), "To change your mind: ochre rules accept ID"),
    [left > 0 && `${left} still pending. \`ochre review\` goes on with them.`],
  );
}
