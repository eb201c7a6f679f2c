// The cards about the rules in force: the weekly plot, how each has held, and the changes that wait for review.
import {
  describeCaveats,
  describeNextStep,
  describePeriod,
  describeStart,
  describeStops,
} from "../holding.ts";
import { CHANGE_LABELS, describeChange, describeChoice } from "../outline.ts";
import { ABOUT_REPEATS, describeTotal, mostRepeated, plottedWeeks, type Repeats } from "../repeats.ts";
import type { ChangeReport, HeldReport } from "../report.ts";
import { quotations, sentence } from "./cards.ts";
import { html } from "./markup.ts";

const BAR = { base: 100, height: 80 };

export function repeatsCard(repeats: Repeats) {
  const weeks = plottedWeeks(repeats);
  const bars = weeks.map(({ week, rate, counts, share }, index) => {
    const x = (offset: number) => `${((100 * (index + offset)) / weeks.length).toFixed(1)}%`;
    const height = Math.max(1, BAR.height * (share ?? 0));
    return html`<g class="candidate"><title>Week of ${week}: ${counts} prompts${share === undefined && ", too few for a rate"}</title>
<rect fill="currentColor" x="${x(0.2)}" width="${(60 / weeks.length).toFixed(1)}%" y="${BAR.base - height}" height="${height}"/>
<text x="${x(0.5)}" y="${BAR.base - height - 6}" text-anchor="middle">${share === undefined ? "few" : rate}</text>
<text x="${x(0.5)}" y="${BAR.base + 16}" text-anchor="middle">${week.slice(5)}</text>
<text class="counts" x="${x(0.5)}" y="${BAR.base + 31}" text-anchor="middle">${counts.replace(" of ", "/")}</text></g>`;
  });
  const wishes = mostRepeated(repeats).map(
    ({ wish, repeats }) => html`<li>${repeats}× ${sentence(wish)}</li>`,
  );
  return html`<div class="card"><h3>${describeTotal(repeats)}</h3>
<div class="weeks"><svg height="136" style="width:${4.6 * weeks.length}rem" role="img" aria-label="Repeated corrections per 100 prompts, by week">${bars}</svg></div>
${wishes.length > 0 && html`<h4>Repeated most</h4><ul>${wishes}</ul><p class="quiet">${ABOUT_REPEATS}</p>`}</div>`;
}

export const heldCard = (held: HeldReport) =>
  html`<article class="card ${held.still_broken && "harmful"}">
<div class="quiet">${held.still_broken && html`<span class="badge">still broken</span> `}<code>${held.id}</code> · ${describeStart(held)}</div>
<h3>${sentence(held.text)}</h3>
<div class="grounds"><div><h4>Before</h4><p>${describePeriod(held, held.before, "said")}.</p></div>
<div><h4>Since</h4><p>${describePeriod(held, held.after, "said again")}. ${describeStops(held)}</p></div></div>
<p class="quiet">${describeCaveats(held).join(" ")}</p>
${held.still_broken && html`<p class="choice">${sentence(describeNextStep(held.id, held))}</p>`}</article>`;

export function changeCard(change: ChangeReport) {
  const { title, lines } = describeChange(change);
  return html`<article class="card suggested">
<div class="quiet"><span class="badge">${CHANGE_LABELS[change.kind]}</span> <code>${change.id}</code></div>
<h3>${sentence(title)}</h3>
<div class="grounds"><div><h4>Why</h4>${lines.map((line) => html`<p>${sentence(line)}</p>`)}</div>${quotations(change.quotes)}</div>
<p class="choice">${sentence(describeChoice("rules accept", change.id))}</p></article>`;
}
