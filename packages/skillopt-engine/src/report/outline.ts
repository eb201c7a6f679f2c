// What a report says and in what order. The Markdown and the page differ only in how they set it.
import { isDefault, isOffered } from "../proposal/documents.ts";
import type { ChangeReport, RuleReport, TaskComparison } from "./report.ts";
import type { StoredReport } from "./stored.ts";
import { count, describeCost, describeEstimate, describeScores, SIMULATED_NOTICE } from "./wording.ts";

const RULE_GROUPS: { evidence: RuleReport["evidence"][]; title: string; about: string }[] = [
  {
    evidence: ["verified"],
    title: "Verified",
    about: "These helped on tasks that they were not written from, and broke nothing.",
  },
  {
    evidence: ["untested"],
    title: "Untested",
    about: "gate_mode is off, so these were not tested.",
  },
  {
    evidence: ["suggested"],
    title: "Suggested",
    about:
      "Most rules start here, with too few occasions to measure a gain. Take the ones that say what you want.",
  },
  {
    evidence: ["harmful", "ineffective", "not_needed"],
    title: "Dropped",
    about: "The replays speak against these, so they are not proposed.",
  },
];

export const ROLE_LABELS: Record<TaskComparison["role"], string> = {
  held_out: "held out",
  training: "training",
  control: "control",
};

export const ABOUT_ROLES =
  "A rule is written from training tasks, so only held-out ones can verify it. A control is a task that it must leave alone. Each side shows its first replay.";

export const groupRules = ({ rules }: StoredReport) =>
  RULE_GROUPS.map((group) => ({
    ...group,
    rules: rules.filter(({ evidence }) => group.evidence.includes(evidence)),
  })).filter((group) => group.rules.length > 0);

export const CHANGES = {
  title: "Changes to review",
  about: "None happens unless you accept it, and `ochre rules undo` takes it back.",
};

export const CHANGE_LABELS: Record<ChangeReport["kind"], string> = {
  guard: "Guard",
  reword: "Reword",
  replace: "Replace",
  merge: "Merge",
  retire: "Retire",
};

export const describeGrounds = ({
  reason,
  test,
  examples,
}: Pick<ChangeReport, "reason" | "test" | "examples">) =>
  [reason, test, examples && `For example: ${examples.map((call) => `“${call}”`).join(", ")}.`].flatMap(
    (sentence) => sentence ?? [],
  );

export function describeChange(change: ChangeReport) {
  const { kind, about, text } = change;
  const subject = text ? [`${kind === "guard" ? "Enforces" : "In place of"} “${about}”`] : [];
  return { title: text || `Remove “${about}”`, lines: [...subject, ...describeGrounds(change)] };
}

/** Rules that are still broken come first. Each names tonight's change to it, if there is one. */
export const orderHeld = ({ held, changes }: StoredReport) =>
  held
    .map((each) => ({
      ...each,
      proposal: changes.find(({ about }) => about === each.text)?.id ?? each.proposal,
    }))
    .sort((one, other) => Number(other.still_broken) - Number(one.still_broken));

/** Whether `adopt` leaves this usable rule to the user. */
export const isChoice = (rule: RuleReport) => isOffered(rule) && !isDefault(rule);

/** The `command` that takes a pending rule, and the one that declines it. */
export const describeChoice = (command: "sleep adopt --only" | "rules accept", id: string) =>
  `Take it with \`ochre ${command} ${id}\`, or decline it for good with \`ochre rules reject ${id}\`.`;

/** What the user has to look at, in a few words, such as "1 rule verified, 2 suggested, 1 guard to review". */
export function headline(report: StoredReport): string {
  if (report.preview) return "a preview";
  if (report.version === 1) return report.verdict;
  const rules = groupRules(report).map(
    ({ title, rules }, index) =>
      `${index === 0 ? count(rules.length, "rule") : rules.length} ${title.toLowerCase()}`,
  );
  const { changes } = report;
  const noun = changes.every(({ kind }) => kind === "guard") ? "guard" : "change";
  const toReview = changes.length > 0 ? [`${count(changes.length, noun)} to review`] : [];
  return (
    [...rules, ...toReview].join(", ") || (report.status === "complete" ? "no new rule" : "not finished")
  );
}

/** Why the night ended as it did. For several rules that is only their tally, which the headline gives. */
export const describeOutcome = ({ rules, reason }: StoredReport) => rules.length <= 1 && reason;

/** Follows every figure that the mock produced. A preview has none. */
export const simulatedLabel = (report: StoredReport) =>
  report.simulated && !report.preview ? " (simulated)" : "";

export const notices = (report: StoredReport) =>
  [
    simulatedLabel(report) && SIMULATED_NOTICE,
    report.approximate &&
      "Approximate replays: the model was shown the conversation as text and asked for its next step. Your agent, with its own tools, may act otherwise.",
  ].flatMap((notice) => notice || []);

/** What the replays showed. The user's words are shown apart, since they measure nothing. */
export function describeReplays(rule: RuleReport): string[] {
  const { seen, reason, evidence } = rule;
  const counts = seen && `${seen.charAt(0).toUpperCase()}${seen.slice(1)}.`;
  // A suggested rule's scores could be chance, and would be read as a measured gain.
  const isMeasured = rule.baseline_score !== null && evidence !== "suggested";
  return [
    ...(evidence === "harmful" ? [reason, counts] : [counts, reason]),
    isMeasured && `Held-out score: ${describeScores(rule)}.`,
  ].flatMap((sentence) => sentence || []);
}

/** The night's own score, where it stands for what `adopt` applies or for instructions that had no rule to try. */
export const describeNightScore = (report: StoredReport) =>
  report.baseline_score !== null &&
  (report.accepted || report.rules.length === 0) &&
  `Held-out score${simulatedLabel(report)}: ${describeScores(report)}.`;

/** The task that best explains the verdict comes first: a broken one for a harmful rule, else a corrected one. */
export function orderTasks(tasks: TaskComparison[], evidence?: RuleReport["evidence"]): TaskComparison[] {
  const telling = evidence === "harmful" ? "regressed" : "improved";
  const weight = (task: TaskComparison) =>
    8 * Number(task.status === telling) +
    4 * Number(task.status !== "unchanged") +
    2 * Number(task.correction !== "") +
    Number(task.role === "held_out");
  return tasks.toSorted((one, other) => weight(other) - weight(one));
}

/** The columns that stand side by side for one task. */
export function columns(task: TaskComparison) {
  const replayed = (text: string) => text || (task.pairs > 0 ? "(nothing to show)" : "(not replayed)");
  return [
    ...(task.recorded ? [{ side: "then", title: "What it did then", text: task.recorded }] : []),
    { side: "baseline", title: "Now, without the rule", text: replayed(task.baseline_reply) },
    { side: "candidate", title: "Now, with the rule", text: replayed(task.candidate_reply) },
  ];
}

/** The held-out tasks of a night that tried all its edits together. */
export const sharedTasks = (report: StoredReport) =>
  report.rules.length === 0 ? (report.gate_trials[0]?.task_deltas ?? []) : [];

/** The refused edits that no rule or lesson accounts for. */
export const otherRejections = ({ rejected_edits, rules, lessons }: StoredReport) =>
  rejected_edits.filter(
    ({ content, anchor }) =>
      !rules.some(({ edit }) => edit.content === content && edit.anchor === anchor) &&
      !lessons.some(({ status, rule }) => status !== "tested" && rule === content),
  );

export const diffTitle = ({ accepted }: StoredReport) =>
  accepted ? "Proposed change" : "Change that was not accepted";

export const describeTest = ({ test }: StoredReport) =>
  test && `On the test tasks, which decide nothing: ${describeScores(test)}.`;

export function describeWork(report: StoredReport): [label: string, text: string][] {
  const { n_sessions, n_tasks, n_train, n_held_out, estimate, spending } = report;
  const tasks =
    n_tasks && !report.preview
      ? `; ${count(n_tasks, "task")}, ${n_train} for training and ${n_held_out} held out`
      : "";
  const isVerified = report.accepted || report.rules.some(({ evidence }) => evidence === "verified");
  const rows: [string, string | false | undefined][] = [
    ["Read", `${count(n_sessions, "session")}${tasks}.`],
    [
      "Models",
      spending.calls > 0 &&
        `Replayed on ${report.backend}; optimized by ${report.optimizer}; scored by the ${report.gate_metric} metric.`,
    ],
    [report.preview ? "A real night" : "Estimated", estimate?.calls ? describeEstimate(estimate) : undefined],
    ["Used", describeCost(report)],
    [
      "Verdict",
      !report.preview &&
        `${report.verdict}${simulatedLabel(report)}${isVerified ? "" : ", since no rule was verified"}.`,
    ],
  ];
  return rows.flatMap(([label, text]) => (text ? [[label, text]] : []));
}
