import { ABOUT_HOLDING, describeHolding, describeNextStep } from "./holding.ts";
import {
  describeLessons,
  describeSessions,
  groupLessons,
  groupWaiting,
  WAITING,
  wordingOf,
} from "./lessons.ts";
import * as outline from "./outline.ts";
import {
  ABOUT_REPEATS,
  describeTotal,
  drawWeeks,
  mostRepeated,
  REPEATS_TITLE,
  type Repeats,
} from "./repeats.ts";
import type {
  ChangeReport,
  HeldReport,
  LessonReport,
  Preview,
  Quote,
  RuleReport,
  TaskComparison,
} from "./report.ts";
import type { StoredReport } from "./stored.ts";
import {
  describeEdit,
  describePreview,
  describeQuote,
  describeRule,
  describeScope,
  EVIDENCE_LABELS,
  formatScore,
  oneLine,
  shorten,
} from "./wording.ts";

const CELL_LENGTH = 400;
const SHOWN_QUOTES = 5;

/** Transcript and model text, made unable to start any Markdown, link or HTML of its own. */
const inline = (text: string) =>
  oneLine(text)
    .replace(/[\\`*<>[\]|#&~$@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\./giu, "\\$&")
    .replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, "\\$&");

/** A rule or a message of Ochre's. Plain commands in backticks stay code, and the rest is escaped. */
const sentence = (text: string) =>
  text
    .split(/(`[\w ./-]+`)/)
    .map((part, index) => (index % 2 ? part : part.replace(/\S[\s\S]*\S|\S/, inline).replace(/\s+/g, " ")))
    .join("");

function fenced(text: string, language: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

type Part = string | false | undefined;
const blocks = (...parts: Part[]) => parts.filter(Boolean).join("\n\n");
const section = (title: string, ...body: Part[]) => blocks(...body) && blocks(`## ${title}`, ...body);
const bullets = (lines: string[]) => lines.map((line) => `- ${line}`).join("\n");
const quotes = (said: Quote[]) =>
  said.length > 0 &&
  blocks(
    `**What you said**${said.length > SHOWN_QUOTES ? ` (${SHOWN_QUOTES} of ${said.length} times)` : ""}`,
    bullets(said.slice(0, SHOWN_QUOTES).map((quote) => inline(describeQuote(quote)))),
  );
const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

export function renderMarkdown(report: StoredReport): string {
  const simulated = outline.simulatedLabel(report);
  const adopt = simulated
    ? "`ochre sleep adopt --staging` and the name of this folder"
    : "`ochre sleep adopt`";
  return `${blocks(
    `# Night ${report.night}: ${outline.headline(report)}${simulated}`,
    sentence(outline.describeOutcome(report) || ""),
    describeLessons(report),
    outline.describeNightScore(report),
    outline.describeTest(report),
    ...outline.notices(report).map((notice) => `> ${notice}`),
    report.preview && preview(report.preview),
    report.changes[0] && section(outline.CHANGES.title, outline.CHANGES.about, ...report.changes.map(change)),
    ...outline
      .groupRules(report)
      .map(({ title, about, rules }) => section(title + simulated, about, ...rules.map(rule))),
    section(
      outline.diffTitle(report),
      report.diff && fenced(report.diff, "diff"),
      report.accepted && `Apply it with ${adopt}. \`ochre sleep undo\` takes it back.`,
    ),
    ...groupLessons(report.lessons).map(({ title, about, lessons, instruction }) =>
      section(title, about, ...lessons.map((each) => lesson(each, instruction))),
    ),
    report.repeats?.weeks[0] && repeats(report.repeats),
    report.held[0] && section("Did it hold?", ABOUT_HOLDING, ...outline.orderHeld(report).map(held)),
    waiting(report.lessons),
    section(
      "Rejected edits",
      bullets(
        outline
          .otherRejections(report)
          .map((edit) => `${inline(describeEdit(edit))}\n  - ${inline(edit.reason)}`),
      ),
    ),
    section(
      "Work and cost",
      bullets(outline.describeWork(report).map(([label, text]) => `${label}: ${inline(text)}`)),
    ),
    section("Notes", bullets(report.notes.map(sentence))),
  )}\n`;
}

function rule(report: RuleReport): string {
  const { id, evidence, edit } = report;
  const tasks = outline.orderTasks(report.tasks, evidence);
  return blocks(
    `### ${sentence(describeRule(report))}`,
    `**${EVIDENCE_LABELS[evidence]}** · ${inline(describeScope(report))} · \`${id}\``,
    report.quotes.length > 0 ? quotes(report.quotes) : edit.rationale && `**Why:** ${inline(edit.rationale)}`,
    `**What the replays showed:** ${outline.describeReplays(report).map(inline).join(" ")}`,
    tasks[0] && example(tasks[0]),
    tasks.length > 1 && scores(tasks),
    outline.isChoice(report) && outline.describeChoice("sleep adopt --only", id),
  );
}

function example(task: TaskComparison): string {
  const columns = outline.columns(task);
  const cell = (text: string) => inline(shorten(text.trim().replace(/\n+/g, " ↵ "), CELL_LENGTH));
  return blocks(
    `**One ${outline.ROLE_LABELS[task.role].replace(" ", "-")} task:** ${cell(task.intent)}`,
    table(
      columns.map(({ title }) => title),
      [columns.map(({ text }) => cell(text))],
    ),
    task.correction && `You answered then: “${cell(task.correction)}”`,
  );
}

const scores = (tasks: TaskComparison[]) =>
  table(
    ["Task", "Role", "Without", "With", "Replays each way"],
    tasks.map((task) => [
      inline(shorten(task.intent, 100)),
      outline.ROLE_LABELS[task.role],
      formatScore(task.baseline_score),
      formatScore(task.candidate_score),
      String(task.pairs),
    ]),
  );

const lesson = (report: LessonReport, instructionLabel: string) =>
  blocks(
    `### ${sentence(wordingOf(report))}`,
    report.instruction && `**${instructionLabel}:** ${inline(report.instruction)}`,
    quotes(report.quotes),
    report.status === "refused" && inline(report.reason ?? ""),
  );

function waiting(lessons: LessonReport[]): Part {
  const line = (each: LessonReport) => `${sentence(wordingOf(each))} (${describeSessions(each)})`;
  const groups = groupWaiting(lessons).map(({ reason = "", lessons }) =>
    blocks(reason && `**Why:** ${inline(reason)}`, bullets(lessons.map(line))),
  );
  return groups[0] && section(WAITING.title, WAITING.about, ...groups);
}

const repeats = (found: Repeats) =>
  section(
    REPEATS_TITLE,
    `**${describeTotal(found)}**`,
    fenced(drawWeeks(found).join("\n"), "text"),
    bullets(mostRepeated(found).map(({ wish, repeats }) => `${repeats}× ${sentence(wish)}`)),
    found.wishes[0] && ABOUT_REPEATS,
  );

function change(report: ChangeReport): string {
  const { title, lines } = outline.describeChange(report);
  return blocks(
    `### ${outline.CHANGE_LABELS[report.kind]}: ${sentence(title)}`,
    ...lines.map(sentence),
    quotes(report.quotes),
    outline.describeChoice("rules accept", report.id),
  );
}

const held = (report: HeldReport) =>
  blocks(
    `### ${sentence(report.text)}`,
    bullets(describeHolding(report)),
    report.still_broken && describeNextStep(report.id, report),
  );

const preview = (found: Preview) =>
  section(
    "What a night would read",
    describePreview(found),
    bullets(
      found.corrections.map(
        (said) =>
          `${inline(describeQuote(said))}${said.after && `\n  - After: ${inline(shorten(said.after, 200))}`}`,
      ),
    ),
  );
