// A rule in words, for the list, for `show` and for a screen of the review.
import { relative } from "node:path";
import { isInside } from "@ochre/instruction-files";
import { hostTitle } from "@ochre/instruction-files/hosts";
import { describeMiss, type ListedRule, type Scope } from "@ochre/rulebook";
import { describeGuardReach } from "../guard/describe.ts";

/** A heading, and the lines under it. */
export type Section = [heading: string, lines: string[]];

const MAX_QUOTES = 3;
const MAX_EXCERPT = 240;

export const SCOPES: Record<Scope, string> = {
  project: "everyone in this repository, through git",
  personal: "you in this repository, never in git",
  global: "you in every project, never in git",
};

const EVIDENCE: Record<ListedRule["evidence"], string> = {
  verified: "verified by replay",
  suggested: "suggested, not verified",
  not_needed: "not needed in replay",
  ineffective: "ineffective in replay",
  harmful: "harmful in replay",
  simulated: "simulated only",
  recurrence: "not replayed",
  untested: "not replayed",
  none: "not replayed",
};

const ENDINGS: Record<NonNullable<ListedRule["ended"]>, string> = {
  rejected: "rejected",
  removed: "removed",
  undone: "undone",
  deleted: "deleted",
  replaced: "replaced by another rule",
};

const joinWithAnd = (items: string[]) => new Intl.ListFormat("en").format(items);

function excerpt(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > MAX_EXCERPT ? `${[...line].slice(0, MAX_EXCERPT).join("")}…` : line;
}

/** Each step stands on a line of its own, and they would otherwise read as one command. */
const inOneLine = (steps: string) => excerpt(steps.trim().replace(/\s*\n\s*/g, " → "));

export const titleOf = ({ text, isRemoval }: ListedRule) => (isRemoval ? `Remove: ${text}` : text);

/** `seen` is a phrase such as "fixed 2 of 2 moments", or whole sentences that give a reason. */
const evidenceOf = ({ evidence, seen }: ListedRule) =>
  EVIDENCE[evidence] + (seen.endsWith(".") ? `. ${seen}` : seen && ` (${seen})`);

const nameOfFile = (project: string, file: string) =>
  isInside(project, file) ? relative(project, file) : file;

function originOf({ origin, source, entries }: ListedRule): string {
  if (origin === "promotion" || (origin === "file" && entries.length > 0)) return `promoted from ${source}`;
  const from = origin === "sleep" && entries.length > 0 ? `, from ${entries.join(", ")}` : "";
  return source ? source + from : origin === "user" ? "added by you" : "found in its file";
}

const endingOf = ({ ended = "rejected", endedAt }: ListedRule) =>
  `${ENDINGS[ended]}${endedAt ? ` on ${endedAt.slice(0, 10)}` : ""}`;

const receivers = ({ hosts }: ListedRule, ...ways: string[]) =>
  hosts.filter(({ via }) => ways.includes(via)).map(({ host }) => hostTitle(host));

/** A skill is loaded only when it is needed, and a guard costs nothing unless a model is also given its text. */
export function tokensPerRequest(rule: ListedRule): number {
  const isOnlyEnforced = rule.guard && !rule.file && receivers(rule, "file", "plugin").length === 0;
  return isOnlyEnforced || rule.block === "skill" ? 0 : rule.tokens;
}

function costOf(rule: ListedRule): string {
  if (rule.block === "skill") return `about ${rule.tokens} tokens when the skill is used`;
  return tokensPerRequest(rule) > 0 ? `about ${rule.tokens} tokens` : "no tokens";
}

/** A few lines for a list. A reason in whole sentences is left to `explain`. */
export function summarise(rule: ListedRule, project: string): string {
  const { id, scope, file, status, absence, guard, evidence, seen } = rule;
  const place = file
    ? `${scope}, ${absence ? "missing from" : status === "active" ? "in" : "for"} ${nameOfFile(project, file)}`
    : scope;
  const hosts = receivers(rule, "file", "plugin", "skill");
  const isActive = status === "active";
  const reach = isActive && !guard && hosts.length > 0 ? `; reaches ${joinWithAnd(hosts)}` : "";
  const details =
    status === "rejected"
      ? [`${scope}; ${endingOf(rule)}`]
      : [
          `${place}; ${costOf(rule)}${reach}`,
          ...(isActive && guard ? describeGuardReach(rule).split("\n") : []),
          `${originOf(rule)}; ${seen.endsWith(".") ? `${EVIDENCE[evidence]}; why: ochre rules show ${id}` : evidenceOf(rule)}`,
        ];
  return [`  ${id}  ${titleOf(rule)}`, ...details].join(`\n${" ".repeat(id.length + 4)}`);
}

/** All that the user needs to decide on a rule. `others` are the book's rules. */
export function explain(rule: ListedRule, others: ListedRule[], project: string): Section[] {
  const { status, quotes, example, replaces, contradicts, isRemoval, waitsBecause, alsoIn, absence, id } =
    rule;
  const opposite = others.find((other) => other.id === contradicts && other.status === "active");
  const refused = others.find((other) => other.id === rule.resembles && other.status === "rejected");
  const more = quotes.length - MAX_QUOTES;
  const isPending = status === "pending";
  const sections: Section[] = [
    ["Status", status === "rejected" ? [endingOf(rule)] : isPending ? [] : [status]],
    ["Waits because", isPending && waitsBecause ? [waitsBecause] : []],
    ["You refused", isPending && refused ? [`${refused.id}: ${refused.text}`] : []],
    ["Replaces", isPending && replaces && !isRemoval ? [replaces] : []],
    [
      "Contradicts",
      isPending && opposite
        ? [`${opposite.id}: ${opposite.text}`, "Accepting this rule removes that one."]
        : [],
    ],
    [
      "You said",
      [
        ...quotes.slice(0, MAX_QUOTES).map(({ at, text }) => `${at.slice(0, 10)}  "${excerpt(text)}"`.trim()),
        ...(more > 0 ? [`and ${more} more`] : []),
      ],
    ],
    ["Origin", [originOf(rule)]],
    [
      "Evidence",
      [
        evidenceOf(rule),
        ...Object.entries({
          "At the time:": example?.then,
          "Without rule:": example?.without,
          "With rule:": example?.with,
        }).flatMap(([label, steps]) => (steps ? `${label.padEnd(15)}${inOneLine(steps)}` : [])),
      ],
    ],
    ["Scope", [`${rule.scope}: ${SCOPES[rule.scope]}`]],
    ["Also in", alsoIn.length > 0 ? [`${joinWithAnd(alsoIn)}, so you may want it global`] : []],
    [
      isPending ? "Goes to" : "Kept in",
      status === "rejected" || isRemoval ? [] : [describePlace(rule, project)],
    ],
    [
      "Missing",
      absence ? [`This checkout's file lacks it. To write it there: ochre rules accept ${id}`] : [],
    ],
    [
      "Hosts",
      rule.guard && status !== "rejected" ? describeGuardReach(rule).split("\n") : describeHosts(rule),
    ],
  ];
  return sections.filter(([, lines]) => lines.length > 0);
}

function describePlace({ file, tokens, block }: ListedRule, project: string): string {
  const when = block === "skill" ? "when that skill runs" : "in each request";
  return `${file ? nameOfFile(project, file) : "your private rule book"} (about ${tokens} tokens ${when})`;
}

function describeHosts(rule: ListedRule): string[] {
  const ways = { file: "from a file", plugin: "through the plugin", skill: "when the skill runs" };
  return [
    ...Object.entries(ways).flatMap(([via, words]) => {
      const hosts = receivers(rule, via);
      return hosts.length > 0 ? [`${joinWithAnd(hosts)}, ${words}`] : [];
    }),
    ...rule.hosts.flatMap((reach) => (reach.via === "none" ? [describeMiss(reach)] : [])),
  ];
}

/** The sections as two columns. */
export function tabulate(sections: Section[], indent = "  "): string {
  const width = Math.max(...sections.map(([heading]) => heading.length)) + 2;
  return sections
    .flatMap(([heading, lines]) =>
      lines.map((line, index) => `${indent}${(index ? "" : heading).padEnd(width)}${line}`),
    )
    .join("\n");
}

/** The public form of a rule. The book's other fields are its own. */
export function toJson(rule: ListedRule) {
  const { id, text, scope, status, evidence, seen, origin, source, tokens, hosts, quotes, entries, guard } =
    rule;
  const { example, ended, absence, replaces, contradicts } = rule;
  return {
    ...{ id, text, scope, status, evidence, seen, origin, source, tokens, hosts, quotes, entries, guard },
    ...{ example, ended: status === "rejected" ? ended : undefined, absence, replaces, contradicts },
    file: rule.file ?? null,
    is_removal: rule.isRemoval,
    waits_because: status === "pending" ? rule.waitsBecause : undefined,
    also_in: rule.alsoIn,
  };
}
