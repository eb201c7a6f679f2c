// Whole nights against a seeded model whose behaviour is known, for benchmarks/gate.mjs and the engine's tests.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const RULES = { tried: "Check the result before replying.", good: "Quote the order's reference." };
const TRAINING_TASKS = 2;

const lift = (before, after) => () => (has) => (has.tried ? after : before);

/** A task's effect is drawn once for each wording, so it is the same on every replay. */
function swings(random) {
  const effects = {};
  return (has, task, wording) => {
    const key = `${task} ${wording}`;
    effects[key] ??= random() < 0.5 ? 0.4 : -0.4;
    return 0.5 + has.tried * effects[key];
  };
}

/**
 * Each `model` gives a replay's chance of passing, from the rules in force, the task's number and the number of the
 * rule's wording. In a `steady` case every repeat goes as the first did.
 * `target` bounds the share of runs that verify the tried rule, within `maxReplays` if that is given.
 */
export const CASES = [
  { name: "No effect", model: lift(0.5, 0.5), target: [0, 0.05] },
  { name: "±0.4 by task", model: swings, target: [0, 0.05] },
  { name: "±0.4 by task, repeats agree", model: swings, steady: true, target: [0, 0.05] },
  {
    name: "Useless, before a good rule",
    rules: ["tried", "good"],
    model: () => (has) => 0.5 + 0.4 * has.good,
    target: [0, 0.05],
  },
  {
    name: "Useless, after a good rule",
    rules: ["good", "tried"],
    model: () => (has) => 0.3 + 0.4 * has.good,
    target: [0, 0.05],
  },
  {
    name: "Harmful (−0.2), before a good rule",
    rules: ["tried", "good"],
    model: () => (has) => 0.5 + 0.4 * has.good - 0.2 * has.tried,
    target: [0, 0.05],
  },
  { name: "Useless, over 30 nights", model: lift(0.5, 0.5), nights: 30, target: [0, 0.05] },
  {
    name: "Useless, reworded on each of 30 nights",
    model: lift(0.5, 0.5),
    nights: 30,
    reworded: true,
    target: [0, 0.05],
  },
  {
    name: "±0.4 by task, repeats agree, reworded on each of 30 nights",
    model: swings,
    steady: true,
    nights: 30,
    reworded: true,
    target: [0, 0.05],
  },
  { name: "+0.2 from 0.5", model: lift(0.5, 0.7), target: [0.6, 1] },
  { name: "+0.4 from 0.5", model: lift(0.5, 0.9), target: [0.95, 1] },
  { name: "0.1 to 0.9", model: lift(0.1, 0.9), target: [0.99, 1], maxReplays: 60 },
];

/** Training tasks always fail, so that every night has rules to try. */
function createBackend({ rules = ["tried"], steady, reworded, model }, random) {
  const chance = model(random);
  const outcomes = new Map();
  let reflections = 0;
  const word = (name) => (reworded ? `${RULES[name]} Do so in ${reflections} passes.` : RULES[name]);
  const edit = (name) => ({ op: "add", target: "memory", content: word(name) });
  const backend = {
    name: "seeded",
    replays: 0,
    complete: async (call) => ({ ok: true, text: answer(call) }),
  };
  function answer({ system, prompt }) {
    if (prompt.includes("Reflect on")) {
      reflections++;
      return JSON.stringify({ edits: rules.map(edit) });
    }
    if (prompt.includes("Review these")) return '{"findings": []}';
    const task = Number(prompt.match(/order (\d+)$/)[1]) - TRAINING_TASKS;
    if (task < 0) return "no";
    backend.replays++;
    const has = { tried: system.includes(RULES.tried), good: system.includes(RULES.good) };
    const wording = reworded ? reflections : 1;
    const key = JSON.stringify([task, has, has.tried && wording]);
    if (!steady || !outcomes.has(key)) outcomes.set(key, random() < chance(has, task, wording));
    return outcomes.get(key) ? "PASS" : "no";
  }
  return backend;
}

/**
 * Runs a case with default settings. Over several nights, each adds a held-out task and proposes the rule again.
 * Gives whether each rule was ever verified, and the held-out replays in all.
 */
export async function runCase({ createTask, runNight }, scenario, heldOut, random) {
  const { nights = 1 } = scenario;
  const scoring = {
    reference_kind: "rule",
    judge: { kind: "rule", checks: [{ op: "contains", arg: "PASS" }] },
  };
  const task = (_, index) => {
    const split = index < TRAINING_TASKS ? "train" : "val";
    return createTask({
      id: `t${index}`,
      project: "shop",
      intent: `Describe order ${index}`,
      split,
      ...scoring,
    });
  };
  const backend = createBackend(scenario, random);
  const project = mkdtempSync(join(tmpdir(), "ochre-gate-"));
  const verified = new Set();
  for (let night = 0; night < nights && !verified.has(RULES.tried); night++) {
    const { report } = await runNight({
      project,
      stateDir: join(project, "state"),
      skill: { name: "learned", path: join(project, "SKILL.md") },
      backend,
      dryRun: nights === 1,
      input: { tasks: Array.from({ length: TRAINING_TASKS + heldOut + night }, task), reviewed: true },
    });
    if (report.status !== "complete" || (night === 0 && report.rules.length === 0))
      throw new Error(`The night tested nothing: ${report.reason}`);
    for (const { evidence, edit } of report.rules)
      if (evidence === "verified")
        verified.add(Object.values(RULES).find((text) => edit.content.startsWith(text)));
  }
  rmSync(project, { recursive: true });
  return { tried: verified.has(RULES.tried), good: verified.has(RULES.good), replays: backend.replays };
}
