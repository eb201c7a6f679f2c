// The second reading: which remarks ask for the same thing, and so make a lesson?
import type { ModelRequest } from "@ochre/backends";
import * as z from "zod";
import { countSessions, occasionsOf, projectsOf } from "../bank/bank.ts";
import type { Bank, Lesson, Remark } from "../bank/schema.ts";
import { sha256 } from "../text.ts";
import { askForList, DATA_ONLY, line, type Miner } from "./ask.ts";

/** New remarks in one call, and single ones from before that are shown beside them. */
const NEW_PER_CALL = 250;
const OLD_PER_CALL = 250;
/** A rule is worded well from a few occasions, and the others are worth more as evidence. */
const MOST_TRAINING = 2;

const SYSTEM = `You find the lessons in what a developer has said to their coding agent over many sessions.

Each remark has the developer's words ("quote"), a first reading of them ("wish") and the number of its session. Group the remarks by what the developer wants from the agent, whatever the task, the wording or the language. Two remarks belong together when one sentence of advice, given beforehand, would have prevented both.

A lesson is one of these:
- the same wish in at least two different sessions
- a single remark whose own words say that it is to hold from now on ("standing")

Each lesson must be one concrete habit or fact that an agent can act on, and that this developer would be glad to see written in the project's instructions. Do not join different wishes under a broad heading such as "be careful" or "follow conventions". Do not make a lesson of bug reports, of facts or decisions about one task or feature, of a change of mind, or of an ordinary request that merely came up twice. Where a later remark reverses an earlier one, keep the later alone. Most remarks belong to no lesson: leave those out. A remark goes into one lesson at most.

A go-ahead is no lesson, however often it is given. A developer who says when to commit, push, open a pull request, merge, release, deploy or delete is keeping that decision for themselves. Make it a lesson that the agent should take such a step unasked only if their own words allow that, or complain of having to ask. How they want the step done can still be a lesson.

Each lesson becomes a rule of its own, so no two may overlap. Before you answer, compare them with each other and with the known lessons. A habit, the ban on its opposite and an exception to it are one lesson, and so are two wishes that the same action would satisfy.

For each lesson, give:
- "wish": what the developer wants, as one sentence in English
- "remarks": the numbers of its remarks. Put first the one that best explains the wish by itself, then the next best
- "known": the "id" of a known lesson, when these remarks repeat it. One remark is then enough
- "scope": "project" as a rule. "personal" for a fact about this developer's own machine or accounts, or a taste in tone or language, which teammates would not share. "global" only if their words say that it holds in all of their projects

${DATA_ONLY}
{"lessons": [{"wish": "…", "remarks": [7, 2], "known": null, "scope": "project"}]}`;

const groupSchema = z.object({
  wish: line(300),
  remarks: z.array(z.coerce.number()),
  known: z.string().catch(""),
  scope: z.enum(["project", "personal", "global"]).catch("project"),
});
type Group = z.infer<typeof groupSchema>;

export interface GroupingOptions {
  /** The share of a lesson's sessions to hold out. One always trains. */
  valFraction: number;
  /** Names the project of a working folder, if it can. A lesson from two projects holds everywhere. */
  projectOf?(cwd: string): string | undefined;
  /** The user's rules, as lessons. One that the bank lacks joins it with the first remark that repeats it. */
  rules?: Lesson[];
  /** Grouping calls follow one another, so each is a round of a handoff. Remarks past the last call stay new. */
  maxCalls?: number;
}

const knownLessons = ({ lessons }: Bank, { rules = [] }: GroupingOptions) => [
  ...lessons,
  ...rules.filter((rule) => !lessons.some(({ id }) => id === rule.id)),
];

function groupingRequest(lessons: Lesson[], remarks: Remark[]): ModelRequest {
  const sessions = [...new Set(remarks.map(({ family }) => family))];
  const known = lessons.map(({ id, wish }) => JSON.stringify({ id, wish }));
  const lines = remarks.map(({ family, at, quote, wish, standing }, index) =>
    JSON.stringify({
      n: index + 1,
      session: sessions.indexOf(family) + 1,
      day: at.slice(0, 10) || undefined,
      quote,
      wish: wish || undefined,
      standing: standing || undefined,
    }),
  );
  const parts = [
    "Group these remarks into lessons.",
    `Known lessons:\n${known.join("\n") || "none"}`,
    `Remarks:\n${lines.join("\n")}`,
  ];
  return { system: SYSTEM, prompt: parts.join("\n\n"), maxTokens: 8000 };
}

/** Compares the remarks that are new with the lessons and the single remarks so far. A failed call leaves them new. */
export async function groupRemarks(start: Bank, miner: Miner, options: GroupingOptions): Promise<Bank> {
  let bank = start;
  for (let left = options.maxCalls ?? Number.POSITIVE_INFINITY; left > 0; left--) {
    const fresh = bank.remarks.filter(({ compared }) => !compared).slice(0, NEW_PER_CALL);
    if (fresh.length === 0) return bank;
    const singles = bank.remarks.filter(({ compared, lesson }) => compared && !lesson).slice(-OLD_PER_CALL);
    const shown = [...singles, ...fresh];
    const reply = await askForList(
      miner,
      groupingRequest(knownLessons(bank, options), shown),
      "lessons",
      groupSchema,
    );
    if (!reply) return bank;
    const remarks = bank.remarks.map((remark) =>
      fresh.includes(remark) ? { ...remark, compared: true } : remark,
    );
    const idsOf = (group: Group) => [...new Set(group.remarks.flatMap((n) => shown[n - 1]?.id ?? []))];
    bank = reply.reduce((sum, group) => addGroup(sum, group, idsOf(group), options), {
      ...bank,
      remarks,
    });
  }
  return bank;
}

/** The model proposes the groups, and the count of sessions decides which of them are lessons. */
function addGroup(bank: Bank, group: Group, ids: string[], options: GroupingOptions): Bank {
  const members = ids.flatMap(
    (id) => bank.remarks.find((remark) => remark.id === id && !remark.lesson) ?? [],
  );
  const known = knownLessons(bank, options).find(({ id }) => id === group.known);
  const [first] = members;
  const isLesson = countSessions(members) > 1 || members.some(({ standing }) => standing);
  if (!first || !(known || (isLesson && group.wish))) return bank;

  // The bank keeps the model's words for a rule, and not the rule's own, which the user may have erased later.
  const lesson = bank.lessons.find((other) => other === known) ?? {
    id: known?.id ?? `lesson_${sha256(first.id).slice(0, 8)}`,
    wish: group.wish || first.wish,
    scope: known?.scope ?? group.scope,
  };
  const projects = projectsOf(bank, [...occasionsOf(bank, lesson), ...members], options.projectOf);
  const scope = projects.length > 1 ? "global" : lesson.scope;
  return {
    ...bank,
    lessons: [...bank.lessons.filter((other) => other !== known), { ...lesson, scope } satisfies Lesson],
    remarks: bank.remarks.map((remark) =>
      members.includes(remark) ? { ...remark, lesson: lesson.id, rank: members.indexOf(remark) } : remark,
    ),
    sides: known ? bank.sides : chooseTraining(bank.sides, members, 1 - options.valFraction),
  };
}

/**
 * A new lesson's clearest occasions train. The rest are held out when they become moments. Its rule needs one to be
 * worded from, so if all were held out for other lessons, the clearest moves to training. None ever moves the other way.
 */
function chooseTraining(sides: Bank["sides"], members: Remark[], share: number): Bank["sides"] {
  const families = [...new Set(members.map(({ family }) => family))];
  const wanted = Math.min(MOST_TRAINING, Math.max(1, Math.round(families.length * share)));
  const free = families.filter((family) => (sides[family] ?? "train") === "train");
  const [clearest = families[0] ?? "", ...others] = free;
  // A session that trains is lost to every lesson as evidence, so after the clearest, those that already do come first.
  const cheapest = others.toSorted((one, other) => Number(other in sides) - Number(one in sides));
  const chosen = [clearest, ...cheapest].slice(0, wanted);
  return { ...sides, ...Object.fromEntries(chosen.map((family) => [family, "train"] as const)) };
}
