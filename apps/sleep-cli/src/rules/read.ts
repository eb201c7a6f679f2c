import { describeMisses, type ListedRule, missesOf, offerGlobal, saveHandEdits } from "@ochre/rulebook";
import {
  ABOUT_HOLDING,
  describeHolding,
  describeNextStep,
  type Holding,
  readHoldings,
} from "@ochre/skillopt-engine";
import { type Outcome, paragraphs } from "../output.ts";
import { explain, summarise, tabulate, titleOf, toJson, tokensPerRequest } from "./describe.ts";
import { openRules, type RulesFlags } from "./open.ts";

async function readAll(flags: RulesFlags) {
  const book = await openRules(flags);
  await saveHandEdits({ project: book.project, env: process.env });
  const all = await book.list();
  const having = (status: ListedRule["status"]) => all.filter((rule) => rule.status === status);
  const lines = (rules: ListedRule[]) => rules.map((rule) => summarise(rule, book.project));
  return { book, all, having, lines };
}

export async function list(flags: RulesFlags): Promise<Outcome> {
  const { book, all, having, lines } = await readAll(flags);
  const holdings = await readHoldings(book.workspace, all);
  const [active, pending, refused] = [having("active"), having("pending"), having("rejected")];
  const tokens = active.reduce((sum, rule) => sum + tokensPerRequest(rule), 0);
  const missing = active.filter(({ absence }) => absence).map(({ id }) => id);
  return {
    json: { rules: all.map(toJson), tokens },
    text: paragraphs(
      active.length > 0
        ? [`Active, about ${tokens} tokens in each request:`, ...lines(active)]
        : [
            'No rule is active. Add one with `ochre rules add "TEXT"`, or let `ochre sleep run --backend NAME` propose some.',
          ],
      [
        ...book.describeCopies(active),
        ...describeMisses(active.filter(({ guard }) => !guard).flatMap(missesOf), { routine: true }),
        ...active.flatMap(offerGlobal),
        ...active.map(
          ({ id }) => holdings.get(id)?.still_broken && `${id} is still broken: ochre rules show ${id}`,
        ),
        missing.length > 0 &&
          `To write what is missing into this checkout: ochre rules accept ${missing.join(" ")}\nTo drop one: ochre rules remove ID`,
      ],
      pending.length > 0 ? ["Pending, for `ochre review`:", ...lines(pending)] : [],
      [refused.length > 0 && `You said no to ${refused.length} more: ochre rules refused`],
    ),
  };
}

export async function refused(flags: RulesFlags): Promise<Outcome> {
  const { having, lines } = await readAll(flags);
  const rules = having("rejected");
  return {
    json: { rules: rules.map(toJson) },
    text:
      rules.length > 0
        ? paragraphs(
            ["These are not proposed or promoted again:", ...lines(rules)],
            ["To change your mind: ochre rules accept ID"],
          )
        : "You have not said no to any rule.",
  };
}

const page = (rule: ListedRule, all: ListedRule[], project: string) => [
  `${rule.id}  ${titleOf(rule)}`,
  tabulate(explain(rule, all, project)),
];

export async function show(id: string, flags: RulesFlags): Promise<Outcome> {
  const { book, all } = await readAll(flags);
  const rule = await book.get(id);
  const next = rule.status === "pending" ? [commandsFor(rule.id)] : [];
  const held = (await readHoldings(book.workspace, all)).get(rule.id);
  return {
    json: { ...toJson(rule), held },
    text: paragraphs(
      page(rule, all, book.project),
      book.describeCopies([rule]),
      rule.status === "active" ? didItHold(rule.id, held) : [],
      next,
    ),
  };
}

function didItHold(id: string, held: Holding | undefined): string[] {
  const lines = held
    ? [...describeHolding(held), ABOUT_HOLDING]
    : ["Not counted yet. The next night that reads your sessions does that."];
  if (held?.still_broken) lines.push(describeNextStep(id, held));
  return ["Did it hold?", ...lines.map((line) => `  ${line}`)];
}

/** The review, where there is no terminal to ask in. */
export async function listPending(flags: RulesFlags): Promise<Outcome> {
  const { book, all, having } = await readAll(flags);
  const pending = having("pending");
  const pages = pending.map((rule) => page(rule, all, book.project));
  return {
    json: { rules: pending.map(toJson) },
    text: pending.length > 0 ? paragraphs(...pages, [commandsFor("ID")]) : "No rule is waiting for review.",
  };
}

const commandsFor = (id: string) =>
  tabulate(
    [
      ["Accept", [`ochre rules accept ${id}`]],
      ["Edit", [`ochre rules edit ${id} "NEW WORDING"`]],
      ["Change scope", [`ochre rules scope ${id} project|personal|global`]],
      ["Reject", [`ochre rules reject ${id}`]],
    ],
    "",
  );
