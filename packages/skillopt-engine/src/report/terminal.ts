// A night in a few lines for the terminal. The report has the rest.

import { isOffered } from "../proposal/documents.ts";
import { describeNextStep, describePeriod } from "./holding.ts";
import {
  describeLessons,
  describeSessions,
  groupLessons,
  groupWaiting,
  WAITING,
  wordingOf,
} from "./lessons.ts";
import {
  CHANGE_LABELS,
  CHANGES,
  describeChange,
  describeNightScore,
  describeOutcome,
  describeWork,
  groupRules,
  headline,
  notices,
  orderHeld,
  otherRejections,
  simulatedLabel,
} from "./outline.ts";
import { describeTotal, REPEATS_TITLE } from "./repeats.ts";
import type {
  ChangeReport,
  HeldReport,
  LessonReport,
  NightReport,
  Preview,
  Quote,
  RuleReport,
} from "./report.ts";
import {
  describeEdit,
  describeEvidence,
  describePreview,
  describeQuote,
  describeRule,
  describeScope,
  oneLine,
  shorten,
} from "./wording.ts";

const SHOWN = { quotes: 2, corrections: 10, lessons: 3 };
const WAITING_LENGTH = 110;

const indent = (lines: (string | false | undefined)[]) => lines.flatMap((line) => (line ? `  ${line}` : []));

function quoted(quotes: Quote[], shown: number): string[] {
  const lines = quotes.slice(0, shown).map((quote) => `You said, ${describeQuote(quote)}`);
  const more = quotes.length - shown;
  return more > 0 ? lines.with(-1, `${lines.at(-1)} (and ${more} more)`) : lines;
}

/** A rule that was dropped needs no decision, so it gets less room. */
const ruleLines = (rule: RuleReport) => [
  `${rule.id}  ${describeRule(rule)}`,
  ...indent([
    ...quoted(rule.quotes, isOffered(rule) ? SHOWN.quotes : 1),
    `${describeScope(rule)}; ${describeEvidence(rule)}.`,
  ]),
];

const lessonLines = (lesson: LessonReport, lead: string) => [
  wordingOf(lesson),
  ...indent([
    ...quoted(lesson.quotes, 1),
    lesson.instruction ? `${lead}: “${lesson.instruction}”` : lesson.status === "refused" && lesson.reason,
  ]),
];

const firstFew = (lessons: LessonReport[], describe: (lesson: LessonReport) => string[]) =>
  indent([
    ...lessons.slice(0, SHOWN.lessons).flatMap(describe),
    lessons.length > SHOWN.lessons && `The report has ${lessons.length - SHOWN.lessons} more.`,
  ]);

function waitingLines(lessons: LessonReport[]): string[] {
  const waiting = groupWaiting(lessons).flatMap((group) => group.lessons);
  const describe = (lesson: LessonReport) => [
    `${shorten(wordingOf(lesson), WAITING_LENGTH)} (${describeSessions(lesson)})`,
  ];
  return waiting.length > 0 ? [`${WAITING.title}:`, ...firstFew(waiting, describe)] : [];
}

function changeLines(change: ChangeReport): string[] {
  const { title, lines } = describeChange(change);
  return [`${change.id}  ${CHANGE_LABELS[change.kind]}: ${title}`, ...indent(lines)];
}

const brokenLines = (held: HeldReport) => [
  `${held.id}  ${held.text}`,
  ...indent([
    `Since ${held.since.slice(0, 10)}, ${describePeriod(held, held.after, "said again")}.`,
    describeNextStep(held.id, held),
  ]),
];

const previewLines = (preview: Preview) => {
  const shown = preview.corrections.slice(0, SHOWN.corrections);
  return [
    describePreview({ ...preview, corrections: shown }),
    ...indent(
      shown.flatMap((each) => [
        describeQuote(each),
        ...indent([each.after && `the step before it: ${shorten(oneLine(each.after), 100)}`]),
      ]),
    ),
  ];
};

/** The night as paragraphs, each a list of lines: the result, what there is to decide, the rest, and what it cost. */
export function summariseNight(report: NightReport): (string | false | undefined)[][] {
  // "Inconclusive" is the usual verdict, and it and "reject" would read as a failure over something to review.
  const showsVerdict = report.verdict === "accept" || (report.verdict === "reject" && !report.changes[0]);
  const simulated = simulatedLabel(report);
  const result = showsVerdict
    ? `${report.verdict}${simulated}, ${headline(report)}`
    : headline(report) + simulated;
  const refused = otherRejections(report).flatMap((edit) => [describeEdit(edit), ...indent([edit.reason])]);
  const broken = orderHeld(report).filter(({ still_broken, proposal }) => still_broken && !proposal);
  // A rule of the book that was ignored is listed once: as still broken, or with its change.
  const lessons = report.lessons.filter(
    ({ status, instruction }) =>
      status !== "already_there" ||
      !report.held.some(({ text, still_broken }) => still_broken && text === instruction),
  );
  return [
    [
      `Night ${report.night}: ${result}`,
      describeNightScore(report),
      !report.preview?.messages && describeOutcome(report),
      describeLessons(report),
      report.repeats?.wishes[0] && `${REPEATS_TITLE}: ${describeTotal(report.repeats)}.`,
    ],
    report.preview?.messages ? previewLines(report.preview) : [],
    [report.changes[0] && `${CHANGES.title}:`, ...indent(report.changes.flatMap(changeLines))],
    ...groupRules(report).map(({ title, rules }) => [`${title}:`, ...indent(rules.flatMap(ruleLines))]),
    ...groupLessons(lessons).map(({ title, lessons, instruction }) => [
      `${title}:`,
      ...firstFew(lessons, (lesson) => lessonLines(lesson, instruction)),
    ]),
    [broken.length > 0 && "Rules that have not held:", ...indent(broken.flatMap(brokenLines))],
    waitingLines(lessons),
    [refused.length > 0 && "Rejected edits:", ...indent(refused)],
    [report.diff.trimEnd()],
    [
      ...describeWork(report).flatMap(([label, text]) =>
        ["Read", "Used"].includes(label) ? `${label}: ${text}` : [],
      ),
      ...notices(report),
      ...report.notes,
    ],
  ];
}
