// Sentences that the Markdown report, the page and the terminal share.
import { oneLine, shorten } from "@ochre/prompt-reading/words";
import type { Edit } from "../consolidate/edit.ts";
import type { Estimate, NightReport, Preview, Quote, RuleReport } from "./report.ts";

export const SIMULATED_NOTICE =
  "Simulated: the mock backend called no model. These scores show the mechanism, not how your agent would do.";

export const EVIDENCE_LABELS: Record<RuleReport["evidence"], string> = {
  verified: "verified",
  untested: "untested",
  suggested: "suggested",
  not_needed: "not needed",
  ineffective: "ineffective",
  harmful: "harmful",
};

export const formatScore = (score: number | null) => (score === null ? "not measured" : score.toFixed(2));
/** `toLocaleString` would load locale data, which a night with nothing new has no time for. */
export const formatNumber = (number: number) => String(Math.round(number)).replace(/\B(?=(?:\d{3})+$)/g, ",");
export const count = (number: number, noun: string) =>
  `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;

export { oneLine, shorten };

export function describeEdit({ op, target, content, anchor }: Edit): string {
  if (op === "add") return `add to ${target}: ${content}`;
  return op === "delete"
    ? `delete from ${target}: ${anchor}`
    : `replace in ${target} "${anchor}" with: ${content}`;
}

export const describeRule = ({ edit }: RuleReport) =>
  edit.op === "delete" ? `Remove the rule “${edit.anchor}”` : edit.content;

export function describeScope({ scope, file, edit }: RuleReport): string {
  const places = {
    project: "this project",
    personal: "you alone in this project",
    global: "all your projects",
  };
  if (edit.displaces)
    return `For ${places[scope]}, if you let it displace the weakest rule of the full learned block, “${edit.anchor}”`;
  return `For ${file ?? places[scope]}${edit.op === "replace" ? `, in place of “${edit.anchor}”` : ""}`;
}

export const describeEvidence = ({ evidence, seen }: Pick<RuleReport, "evidence" | "seen">) =>
  [EVIDENCE_LABELS[evidence], seen].filter(Boolean).join(": ");

export const quoteDate = ({ at }: Quote) => at.slice(0, 10) || "undated";
export const describeQuote = (quote: Quote) => `${quoteDate(quote)}: “${shorten(oneLine(quote.text), 300)}”`;

export const describeScores = (scores: Pick<RuleReport, "baseline_score" | "candidate_score">) =>
  `${formatScore(scores.baseline_score)} without, ${formatScore(scores.candidate_score)} with`;

export function describePreview({ messages, n_corrections, corrections, older_sessions }: Preview): string {
  return [
    `Of your ${count(messages, "message")}, ${formatNumber(n_corrections)} may be ${n_corrections === 1 ? "a correction" : "corrections"}.`,
    corrections.length < n_corrections && `The likeliest ${corrections.length} are below.`,
    "No model has read them, so nothing is proposed.",
    older_sessions > 0 && `The history also holds about ${count(older_sessions, "older session")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const describeEstimate = ({ calls, tokens, backend, model, payer }: Estimate) =>
  calls === 0
    ? `No model calls are expected on ${backend}.`
    : `About ${count(calls, "call")} and ${count(tokens, "token")} on ${backend}${model && ` (${model})`}${payer && `, paid by ${payer}`}.`;

export function describeCost({ spending, simulated }: Pick<NightReport, "spending" | "simulated">): string {
  const kinds = Object.entries(spending.calls_by_purpose).flatMap(([kind, calls]) =>
    calls ? [`${calls} ${kind}`] : [],
  );
  const reused = spending.reused_calls
    ? ` Reused ${count(spending.reused_calls, "answer")} from an unfinished run.`
    : "";
  if (spending.calls === 0) return `No calls, no tokens.${reused}`;
  const calls = `${count(spending.calls, simulated ? "simulated call" : "call")} (${kinds.join(", ")})`;
  const failed = spending.failed_calls ? `, ${spending.failed_calls} failed` : "";
  const tokens = `${formatNumber(spending.input_tokens)} input and ${formatNumber(spending.output_tokens)} output tokens`;
  return `${calls}${failed}; ${tokens}${spending.estimated ? ", estimated from length" : ""}.${reused}`;
}
