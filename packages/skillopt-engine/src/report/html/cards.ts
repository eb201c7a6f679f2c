import { describeSessions, groupWaiting, wordingOf } from "../lessons.ts";
import {
  ABOUT_ROLES,
  columns,
  describeChoice,
  describeReplays,
  isChoice,
  orderTasks,
  ROLE_LABELS,
} from "../outline.ts";
import type { LessonReport, Quote, RuleReport, TaskComparison } from "../report.ts";
import {
  count,
  describeRule,
  describeScope,
  EVIDENCE_LABELS,
  formatScore,
  quoteDate,
  shorten,
} from "../wording.ts";
import { html } from "./markup.ts";

const REPLY_LENGTH = 4000;
const SHOWN_QUOTES = 3;
const SHOWN_WAITING = 5;
const CHANGES = { improved: "▲ better", regressed: "▼ worse", unchanged: "same" };

/** Text whose backticks mark code, as in a rule or in Ochre's own messages. */
export const sentence = (text: string) =>
  text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

export const quotation = (quote: Quote, context = "") =>
  html`<blockquote><p dir="auto">${quote.text}</p><footer class="quiet">${quoteDate(quote)}${context && ` · ${context}`}</footer></blockquote>`;

/** The first few items, with the rest a click away. */
export const folded = (items: unknown[], shown: number) =>
  html`${items.slice(0, shown)}${items.length > shown && html`<details><summary class="quiet">${items.length - shown} more</summary>${items.slice(shown)}</details>`}`;

export function quotations(quotes: Quote[]) {
  const all = quotes.map((quote) => quotation(quote));
  return all.length > 0 && html`<div><h4>What you said</h4>${folded(all, SHOWN_QUOTES)}</div>`;
}

export function ruleCard(rule: RuleReport) {
  const { id, evidence, edit } = rule;
  const [first = "", ...more] = describeReplays(rule);
  const why = edit.rationale && html`<div><h4>Why</h4><p>${edit.rationale}</p></div>`;
  return html`<article class="card ${evidence}">
<div class="quiet"><span class="badge">${EVIDENCE_LABELS[evidence]}</span> ${describeScope(rule)} · <code>${id}</code></div>
<h3>${sentence(describeRule(rule))}</h3>
<div class="grounds">${quotations(rule.quotes) || why}
<div><h4>What the replays showed</h4><p><strong>${first}</strong></p>${more.map((text) => html`<p>${text}</p>`)}</div></div>
${comparisons(rule.tasks, evidence)}
${isChoice(rule) && html`<p class="choice">${sentence(describeChoice("sleep adopt --only", id))}</p>`}
</article>`;
}

export function lessonCard(lesson: LessonReport, instructionLabel: string) {
  const instruction =
    lesson.instruction &&
    html`<div><h4>${instructionLabel}</h4><blockquote><p dir="auto">${sentence(lesson.instruction)}</p></blockquote></div>`;
  return html`<article class="card"><h3>${sentence(wordingOf(lesson))}</h3>
${lesson.status === "refused" && html`<p class="quiet">${lesson.reason}</p>`}
<div class="grounds">${quotations(lesson.quotes)}${instruction}</div></article>`;
}

/** A line for each waiting lesson, which opens to the user's words. */
export function waitingCards(all: LessonReport[]) {
  const line = (lesson: LessonReport) =>
    html`<details class="task"><summary>${sentence(wordingOf(lesson))} <span class="quiet">(${describeSessions(lesson)})</span></summary>${quotations(lesson.quotes)}</details>`;
  return groupWaiting(all).map(
    ({ reason, lessons }) =>
      html`<div class="card"><p class="quiet">${reason}</p>${folded(lessons.map(line), SHOWN_WAITING)}</div>`,
  );
}

/** The most telling task in full, and every other one a click away. */
export function comparisons(tasks: TaskComparison[], evidence?: RuleReport["evidence"]) {
  const [first, ...rest] = orderTasks(tasks, evidence);
  if (!first) return "";
  const tally = (["improved", "regressed", "unchanged"] as const).flatMap((status) => {
    const { length } = rest.filter((task) => task.status === status);
    return length ? [`${length} ${CHANGES[status].replace(/^\W+/, "")}`] : [];
  });
  return html`${comparison(first, true)}${
    rest.length > 0 &&
    html`<details class="more"><summary class="quiet">${count(rest.length, "more task")}: ${tally.join(", ")}</summary>
${rest.map((task) => comparison(task, false))}<p class="quiet">${ABOUT_ROLES}</p></details>`
  }`;
}

function comparison(task: TaskComparison, open: boolean) {
  const scores = `${formatScore(task.baseline_score)} → ${formatScore(task.candidate_score)}`;
  const sides = columns(task).map(
    ({ side, title, text }) =>
      html`<div class="${side}"><h4>${title}</h4><pre>${shorten(text, REPLY_LENGTH)
        .split(/^(?=[\w.-]+: )/m)
        .map((step) => html`<span>${step}</span>`)}</pre></div>`,
  );
  return html`<details class="task"${open && " open"}><summary><span dir="auto">${shorten(task.intent, 200)}</span>
<span class="quiet outcome"><span class="${task.status}">${CHANGES[task.status]}</span> · ${scores} · ${ROLE_LABELS[task.role]} · ${count(task.pairs, "replay")} each way</span></summary>
<div class="sides">${sides}</div>
${task.correction && html`<p class="quiet">You answered then: “<bdi>${shorten(task.correction, 600)}</bdi>”</p>`}</details>`;
}
