import { basename } from "node:path";
import type { NightRecord } from "../../state.ts";
import { ABOUT_HOLDING } from "../holding.ts";
import { describeLessons, groupLessons, WAITING } from "../lessons.ts";
import * as outline from "../outline.ts";
import { REPEATS_TITLE } from "../repeats.ts";
import type { Preview } from "../report.ts";
import type { StoredReport } from "../stored.ts";
import { describeEdit, describePreview, shorten } from "../wording.ts";
import { changeCard, heldCard, repeatsCard } from "./book.ts";
import { comparisons, folded, lessonCard, quotation, ruleCard, sentence, waitingCards } from "./cards.ts";
import { html } from "./markup.ts";
import { LEGEND, plotTrend } from "./plots.ts";
import { STYLE } from "./style.ts";

const SHOWN_CORRECTIONS = 8;

const section = (title: string, about: unknown, body: unknown) =>
  body
    ? html`<section><h2>${title}</h2>${about && html`<p class="about">${about}</p>`}${body}</section>\n`
    : "";
const card = (body: unknown) => (body ? html`<div class="card">${body}</div>` : "");
const list = (items: unknown[]) =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

/** One night as a page that loads nothing and runs no script. `pending` says that `adopt` would apply it. */
export function renderPage(report: StoredReport, history: NightRecord[], pending: boolean): string {
  const simulated = outline.simulatedLabel(report);
  const rules = outline
    .groupRules(report)
    .map((group) => section(group.title + simulated, group.about, group.rules.map(ruleCard)));
  const lessons = groupLessons(report.lessons).map((group) =>
    section(
      group.title,
      group.about,
      group.lessons.map((each) => lessonCard(each, group.instruction)),
    ),
  );
  const waiting = waitingCards(report.lessons);
  const rejected = outline
    .otherRejections(report)
    .map((edit) => html`${describeEdit(edit)}<div class="quiet">${edit.reason}</div>`);
  const work = outline.describeWork(report).map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Ochre night ${report.night}: ${outline.headline(report)}${simulated}</title>
${STYLE}</head><body>
${heading(report, pending)}
${report.preview && preview(report.preview)}
${section(outline.CHANGES.title, sentence(outline.CHANGES.about), report.changes[0] && report.changes.map(changeCard))}
${rules}
${section(outline.diffTitle(report), "", card(report.diff && diff(report.diff)))}
${lessons}
${section(REPEATS_TITLE, "", report.repeats?.weeks[0] && repeatsCard(report.repeats))}
${section("Did it hold?", ABOUT_HOLDING, report.held[0] && outline.orderHeld(report).map(heldCard))}
${section(`Held-out tasks${simulated}`, "This night tried all its edits together.", card(comparisons(outline.sharedTasks(report))))}
${section(WAITING.title, WAITING.about, waiting[0] && waiting)}
${section("Rejected edits", "", card(list(rejected)))}
${section("Trend over nights", html`Held-out scores: ${LEGEND}. Hollow marks are simulated. The tasks change from night to night.`, card(plotTrend(history)))}
${section("Work and cost", "", card(html`<dl>${work}</dl>${list(report.notes.map(sentence))}`))}
</body></html>
`.source;
}

function heading(report: StoredReport, pending: boolean) {
  const simulated = outline.simulatedLabel(report);
  const started = `${report.started_at.slice(0, 16).replace("T", " ")} UTC`;
  return html`<header><div class="quiet">Ochre · ${basename(report.project)} · ${started}</div>
<h1>Night ${report.night}: ${outline.headline(report)}${simulated}</h1>
<p>${sentence(outline.describeOutcome(report) || "")} ${describeLessons(report)} ${outline.describeNightScore(report)} ${outline.describeTest(report)}</p>
${pending && report.accepted && html`<p>Apply it with <code>ochre sleep adopt</code>. <code>ochre sleep undo</code> takes it back.</p>`}
${outline.notices(report).map((notice) => html`<p class="notice">${notice}</p>`)}</header>`;
}

function preview(found: Preview) {
  const said = found.corrections.map((each) =>
    quotation(each, each.after && `answering “${shorten(each.after, 120)}”`),
  );
  return section(
    "What a night would read",
    describePreview(found),
    html`${card(said.length > 0 && folded(said, SHOWN_CORRECTIONS))}`,
  );
}

function diff(text: string) {
  const kind = (line: string) =>
    /^(?:---|\+\+\+|@@) /.test(line) ? "quiet" : { "+": "added", "-": "removed" }[line.charAt(0)];
  return html`<pre class="diff">${text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => html`<span class="${kind(line)}">${line}</span>`)}</pre>`;
}
