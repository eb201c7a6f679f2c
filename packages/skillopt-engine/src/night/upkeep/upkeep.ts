// After the gate: how the rules in force have held, and which changes to the book to offer for review.
import { type Bank, type Comparison, countRepeats } from "@ochre/lesson-mining";
import type { Rule } from "@ochre/rulebook";
import { objectionTo } from "../../consolidate/guard.ts";
import { describeRelapse } from "../../report/holding.ts";
import type { NightReport } from "../../report/report.ts";
import type { Holding, Upkeep } from "../../upkeep-state.ts";
import type { Drafts } from "../drafts.ts";
import type { Night } from "../open.ts";
import type { Tested } from "../test-rules.ts";
import { suggestGuards, type Unheeded } from "./guards.ts";
import { countHolding } from "./holding.ts";
import { lessonOf } from "./lesson-of.ts";
import { findMissing } from "./missing.ts";
import { tryWithoutRule } from "./needed.ts";
import { whyStale } from "./stale.ts";
import { replacing, type Suggestion } from "./suggestion.ts";
import {
  latestQuotes,
  lessonsOf,
  remarksOn,
  replacedByPending,
  sessionsFor,
  startOf,
  type Watched,
} from "./watched.ts";

type Mined = NonNullable<Drafts["mined"]>;
type Counted = Watched & { holding: Holding; missing: string[] };

export interface Kept extends Pick<NightReport, "held" | "repeats"> {
  upkeep: Upkeep;
  suggestions: Suggestion[];
  notes: string[];
}

export async function keepUpBook(night: Night, mined: Mined, tested: Tested[]): Promise<Kept> {
  const { bank, survey } = mined;
  const counted: Counted[] = [];
  for (const watched of survey.watched) {
    const { missing, existed } = await findMissing(night.options, watched);
    const holding = countHolding(night, bank, watched);
    counted.push({ ...watched, watch: { ...watched.watch, existed, holding }, holding, missing });
  }
  const replaced = [
    ...tested.map(({ candidate }) => candidate.edit.anchor),
    ...replacedByPending(night.book),
  ];
  const open = counted.filter(({ rule }) => !rule.guard && !replaced.includes(rule.text));
  const unbroken = open.filter(
    ({ rule, holding }) => rule.block !== "skill" && holding.after.broken + holding.after.said === 0,
  );
  const trial =
    survey.isAwake && tested.length === 0 ? await tryWithoutRule(night, bank, unbroken) : undefined;

  const endings = open.flatMap((each) => {
    const comparison = survey.comparisons.find(({ rule }) => rule.rule === each.rule);
    return (
      suggestEnding(night, bank, each, comparison, trial?.rule === each.rule ? trial.reason : undefined) ?? []
    );
  });
  const broken = open.filter(
    ({ rule, holding }) =>
      holding.still_broken && !holding.proposal && !endings.some(({ about }) => about === rule.text),
  );
  const guards = await suggestGuards(night, bank, findUnheeded(night, mined, tested, broken));
  const rewordings = broken
    .filter(({ rule }) => !guards.suggestions.some(({ about }) => about === rule.text))
    .flatMap((each) => suggestRewording(mined, each) ?? []);

  const watches = counted.map(({ rule, watch }) => [
    rule.id,
    trial?.rule === rule ? { ...watch, replayed: trial.replayed } : watch,
  ]);
  const ruledSince = counted.flatMap((each) =>
    lessonsOf(each).map((id) => [id, startOf(each).since] as const),
  );
  const { lessons, compared } = survey;
  return {
    upkeep: { ...night.upkeep, lessons, compared, watches: Object.fromEntries(watches) },
    held: counted.map(({ rule: { id, text }, holding }) => ({ id, text, ...holding })),
    repeats: countRepeats(bank, sessionsFor(night, bank, "project"), new Map(ruledSince)),
    suggestions: [...guards.suggestions, ...rewordings, ...endings],
    notes: guards.notes,
  };
}

/** A rule can give way only to one that reaches everyone whom it reaches. */
const covers = (keep: Rule, rule: Rule) =>
  keep.block === "skill" ? keep.file === rule.file : keep.scope === rule.scope || rule.scope === "personal";

function suggestEnding(
  night: Night,
  bank: Bank,
  counted: Counted,
  comparison: Comparison<Watched> | undefined,
  whyNotNeeded: string | undefined,
): Suggestion | undefined {
  const { rule, missing } = counted;
  if (comparison?.kind === "reversed" && !(comparison.text && objectionTo(comparison.text, []))) {
    const { at, quote } = comparison.remark;
    const reason = `On ${at.slice(0, 10)} you asked for the opposite.`;
    return replacing(rule, comparison.text, { kind: "replace", reason, quotes: [{ at, text: quote }] });
  }
  if (comparison?.kind === "same" && covers(comparison.keep.rule, rule)) {
    const { id, text } = comparison.keep.rule;
    return replacing(rule, "", { kind: "merge", reason: `“${text}” (${id}) says the same, and stays.` });
  }
  if (whyNotNeeded)
    return replacing(rule, "", { kind: "retire", reason: whyNotNeeded, evidence: "not_needed" });
  const reason = missing[0]
    ? `It names \`${missing[0]}\`, which no longer exists.`
    : whyStale(night, bank, counted);
  return reason ? replacing(rule, "", { kind: "retire", reason }) : undefined;
}

function suggestRewording({ bank, survey }: Mined, counted: Counted): Suggestion | undefined {
  const { rule, holding } = counted;
  const found = survey.comparisons.find((each) => each.rule.rule === rule);
  if (found?.kind !== "reworded" || objectionTo(found.text, [])) return undefined;
  const quotes = latestQuotes(remarksOn(bank, lessonsOf(counted)));
  const reason = describeRelapse(holding);
  return replacing(rule, found.text, { kind: "reword", reason, quotes, lesson: lessonOf(rule) });
}

/** The rules and lessons for which words have failed, and which a guard can express. Each lesson gets one guard. */
function findUnheeded(night: Night, mined: Mined, tested: Tested[], broken: Counted[]): Unheeded[] {
  const { bank, survey } = mined;
  const ofRules = broken.map((each) => ({
    ...{ text: each.rule.text, scope: each.rule.scope, lessons: lessonsOf(each) },
    ...{ guard: each.watch.description?.guard, reason: describeRelapse(each.holding) },
  }));
  const ruled = survey.watched.flatMap(lessonsOf);
  const ofLessons = bank.lessons.flatMap(({ id, wish, scope }) => {
    const { status, edit, instruction } = mined.lessons[id] ?? {};
    const { verdict } = tested.find(({ candidate }) => candidate.lesson === id) ?? {};
    const isIgnored = status === "already_there";
    if (ruled.includes(id) || !(isIgnored || verdict?.evidence === "ineffective")) return [];
    const reason = isIgnored
      ? "Your instructions say this, and you still had to repeat it."
      : verdict?.reason;
    const text = instruction ?? edit?.content ?? wish;
    return { text, scope, lessons: [id], guard: survey.lessons[id]?.guard, reason: reason ?? "" };
  });
  const guarded = night.book.flatMap((rule) => (rule.guard ? lessonOf(rule) : []));
  return [...(survey.isAwake ? ofRules : []), ...ofLessons].flatMap(({ guard, ...rest }) =>
    guard && !rest.lessons.some((id) => guarded.includes(id)) ? { ...rest, guard } : [],
  );
}
