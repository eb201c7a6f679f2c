import { existsSync } from "node:fs";
import * as engine from "@ochre/skillopt-engine";
import { put, seeded } from "@ochre/testing";
import { describe, expect, it } from "vitest";
import { CASES, runCase } from "../../../benchmarks/gate-nights.mjs";
import { hasNewEvidence, ledgerSchema, runGate } from "../src/gate/run-gate.ts";
import { add, createNights, passTasks, proposing, scripted } from "./scripted-night.ts";

const tasksOf = (count, role = "held_out", prefix = role[0]) =>
  Array.from({ length: count }, (_, index) => ({ id: `${prefix}${index}`, unit: `${prefix}${index}`, role }));
const rule = (id, ...tasks) => ({ id, tasks: tasks.flat() });

/** `score` is given whether a rule is in force, and the task's ID. */
async function gate(rules, score, options = {}) {
  const looks = [];
  const run = async (trials) => {
    looks.push(trials);
    return trials.map((trial) => {
      const value = score((id) => trial.rules.includes(id), trial.task);
      return value === undefined ? value : Number(value);
    });
  };
  const verdicts = await runGate({
    rules,
    run,
    label: "n",
    maxReplays: 600,
    noRegression: false,
    ...options,
  });
  const trials = looks.flat();
  return {
    ...verdicts[0],
    verdicts,
    all: verdicts.map(({ evidence }) => evidence),
    looks,
    trials,
    replays: trials.length,
  };
}
const works = (has) => has("a");

describe("a model whose repeats agree", () => {
  it.each([
    [4, "suggested", 8],
    [5, "verified", 20],
    [6, "verified", 12],
    [7, "verified", 14],
    [13, "verified", 26],
  ])("with %d held-out sessions fixed, gives %s after %d replays", async (count, evidence, replays) => {
    const rules = [rule("a", tasksOf(count))];
    const result = await gate(rules, works);
    expect(result).toMatchObject({ evidence, replays, baseline: 0, candidate: 1 });
    expect(new Set(result.trials.map(({ sample }) => sample)).size).toBe(replays);
  });

  it("counts the moments of one session once, and training moments never", async () => {
    const fourSessions = tasksOf(12).map((task, index) => ({ ...task, unit: `s${index % 4}` }));
    expect(await gate([rule("a", fourSessions, tasksOf(9, "training"))], works)).toMatchObject({
      evidence: "suggested",
      reason: expect.stringContaining("this one has 4"),
    });
  });

  it("shows what it saw of a rule with two moments, or none", async () => {
    const { verdicts, replays } = await gate(
      [rule("a", tasksOf(2, "training")), rule("b", tasksOf(2, "control"))],
      works,
    );
    expect(verdicts).toMatchObject([
      { evidence: "suggested", seen: "fixed 2 of 2 moments", baseline: null },
      { evidence: "suggested", seen: "not replayed", reason: expect.stringContaining("no moment") },
    ]);
    expect(replays).toBe(4);
  });

  it.each([
    [5, "verified"],
    [3, "suggested"],
    [1, "suggested"],
  ])("with %d of 12 moments fixed and the rest right anyway, gives %s and stops", async (fixed, evidence) => {
    const result = await gate([rule("a", tasksOf(12))], (has, task) => has("a") || task.slice(1) >= fixed);
    expect(result.evidence).toBe(evidence);
    expect(result.seen).toMatch(`fixed ${fixed} of ${fixed} moment`);
    expect(result.replays).toBeLessThanOrEqual(40);
  });

  it.each([
    ["not_needed", 3, () => 1],
    ["ineffective", 3, () => 0],
    ["suggested", 2, () => 1],
    ["suggested", 2, () => 0],
    ["suggested", 8, (has, task) => has("a") && task === "h0"],
  ])("gives %s for %d sessions that score %s", async (evidence, count, score) => {
    expect((await gate([rule("a", tasksOf(count))], score)).evidence).toBe(evidence);
  });

  it("does not call a rule needless while it fixes the moment that was corrected", async () => {
    const rules = [rule("a", tasksOf(7), tasksOf(1, "training"))];
    expect((await gate(rules, (has, task) => has("a") || task !== "t0")).evidence).toBe("suggested");
  });

  it.each([
    ["two tasks of twelve", ["h0", "h7"]],
    ["a control", ["c1"]],
  ])("finds a rule harmful that lifts the rest but breaks %s", async (_, broken) => {
    const rules = [rule("a", tasksOf(12), tasksOf(2, "control"))];
    const score = (has, task) => (broken.includes(task) ? !has("a") : has("a") || task[0] === "c");
    expect(await gate(rules, score)).toMatchObject({
      evidence: "harmful",
      reason: expect.stringContaining("reliably breaks"),
      seen: expect.stringContaining(`${broken.length} did worse with it`),
    });
    expect((await gate(rules, score, { maxLooks: 1, maxReplays: 28 })).evidence).toBe("suggested");
  });

  it("forgives one unlucky sample, unless no regression is allowed", async () => {
    const once = () => {
      let failures = 1;
      return (has, task) => (task === "c0" ? !has("a") || failures-- <= 0 : has("a"));
    };
    const rules = [rule("a", tasksOf(8), tasksOf(1, "control"))];
    expect((await gate(rules, once())).evidence).toBe("verified");
    expect(await gate(rules, once(), { noRegression: true })).toMatchObject({
      evidence: "suggested",
      reason: expect.stringContaining("gate_no_regression"),
    });
  });

  it("treats a missing score as no data, and gives up on it", async () => {
    const lost = await gate([rule("a", tasksOf(8))], (has, task) => (task === "h0" ? undefined : has("a")));
    expect([lost.evidence, lost.tasks.length]).toEqual(["verified", 7]);
    expect(await gate([rule("a", tasksOf(8))], () => undefined)).toMatchObject({
      evidence: "suggested",
      replays: 32,
    });
  });
});

describe("where replays are dear", () => {
  const thrifty = { spareReplays: () => 0 };
  const rules = [rule("a", tasksOf(14), tasksOf(2, "training"), tasksOf(2, "control"))];
  const fixes = (has, task) => has("a") || task[0] === "c";

  it("shows the gain on six sessions, and replays the other tasks with the rule alone", async () => {
    const { evidence, seen, replays, trials, ledger } = await gate(rules, fixes, thrifty);
    expect([evidence, replays]).toEqual(["verified", 2 * 6 + 8 + 2]);
    expect(seen).toMatch("fixed 6 of 6 moments; 8 more passed with it");
    expect(new Set(trials.filter((trial) => trial.rules.length > 0).map(({ task }) => task)).size).toBe(16);
    expect(hasNewEvidence({ ...rules[0], earlier: ledger })).toBe(false);
  });

  it.each(["h13", "c1"])("still finds that the rule breaks %s", async (broken) => {
    const score = (has, task) => (task === broken ? !has("a") : fixes(has, task));
    expect((await gate(rules, score, thrifty)).evidence).toBe("harmful");
  });

  it("checks the tasks that a short budget has no pairs for", async () => {
    const score = (has, task) => (task === "h19" ? !has("a") : has("a"));
    const twenty = [rule("a", tasksOf(20))];
    expect((await gate(twenty, works, { maxReplays: 30 })).evidence).toBe("verified");
    expect((await gate(twenty, score, { maxReplays: 30 })).evidence).toBe("suggested");
  });

  it("verifies nothing when the budget ends before the checks", async () => {
    let left = 15;
    const run = async (trials) =>
      trials.filter(() => left-- > 0).map(({ task, rules }) => Number(rules.length > 0 || task[0] === "c"));
    const { evidence, ledger } = await gate(rules, fixes, { ...thrifty, run });
    expect([evidence, ledger.unfinished]).toEqual(["suggested", true]);
  });

  it("verifies nothing while a task is unchecked", async () => {
    const score = (has, task) => (task === "c1" && has("a") ? 0 : fixes(has, task));
    expect((await gate(rules, score, { ...thrifty, maxReplays: 22 })).evidence).toBe("suggested");
  });
});

describe("several rules", () => {
  const shared = (...ids) => ids.map((id) => rule(id, tasksOf(8)));
  const apart = [rule("a", tasksOf(7, "held_out", "a")), rule("b", tasksOf(7, "held_out", "b"))];

  it("credits each only with what it adds", async () => {
    const score = (has) => (has("a") || has("twin")) && !has("bad");
    expect((await gate(shared("idle", "a", "twin", "bad"), score)).all).toEqual([
      "ineffective",
      "verified",
      "not_needed",
      "harmful",
    ]);
  });

  it.each([undefined, 2])("checks them together in %s looks", async (maxLooks) => {
    expect((await gate(apart, (has, task) => has(task[0]), { maxLooks })).all).toEqual([
      "verified",
      "verified",
    ]);
    const clash = (has, task) => has(task[0]) && !(task === "a3" && has("b"));
    const [first, second] = (await gate(apart, clash, { maxLooks })).all;
    expect([first, second === "verified"]).toEqual(["verified", false]);
  });

  it("verifies only one in a single look, which cannot check the set", async () => {
    const { all, looks } = await gate(apart, (has, task) => has(task[0]), { maxLooks: 1 });
    expect([all, looks.length]).toEqual([["verified", "suggested"], 1]);
  });

  it.each([undefined, 1])(
    "spends 50 replays in %s looks on the first rule and the small ones",
    async (maxLooks) => {
      const rules = [12, 11, 2, 3].map((count, index) =>
        rule("abcd"[index], tasksOf(count, "held_out", "abcd"[index])),
      );
      const { verdicts, replays } = await gate(rules, (has, task) => has(task[0]), {
        maxLooks,
        maxReplays: 50,
      });
      expect(verdicts.map(({ evidence, seen }) => `${evidence}: ${seen}`)).toEqual([
        "verified: fixed 12 of 12 moments",
        expect.stringMatching(/^suggested: /),
        "suggested: fixed 2 of 2 moments",
        "suggested: fixed 3 of 3 moments",
      ]);
      expect(replays).toBeLessThanOrEqual(50);
    },
  );

  it("keeps to any limits, never names a sample twice, and asks the same again", async () => {
    const random = seeded(3);
    const upTo = (most) => Math.floor(random() * (most + 1));
    for (let seed = 0; seed < 60; seed++) {
      const rules = [..."abc"].map((id) =>
        rule(
          id,
          tasksOf(upTo(12), "held_out", id),
          tasksOf(upTo(3), "training"),
          tasksOf(upTo(3), "control"),
        ),
      );
      const options = { maxReplays: upTo(200), maxLooks: [1, 2, undefined][seed % 3] };
      const night = (luck) =>
        gate(
          rules,
          (has, task) => (luck() < 0.1 ? undefined : luck() < (has(task[0]) ? 0.95 : 0.2)),
          options,
        );
      const { trials, looks, replays, verdicts } = await night(seeded(seed));
      expect(replays).toBeLessThanOrEqual(options.maxReplays);
      expect(looks.length).toBeLessThanOrEqual(options.maxLooks ?? replays);
      expect(new Set(trials.map(({ sample }) => sample)).size).toBe(replays);
      expect((await night(seeded(seed))).trials).toEqual(trials);
      for (const { ledger } of verdicts)
        expect(ledgerSchema.parse(JSON.parse(JSON.stringify(ledger)))).toEqual(ledger);
    }
  });
});

describe("over nights", () => {
  it("adds new sessions to the old, and has nothing to try until they come", async () => {
    const { ledger: earlier } = await gate([rule("a", tasksOf(3))], works);
    const [same, grown] = [3, 5].map((count) => ({ ...rule("a", tasksOf(count)), earlier }));
    expect([same, grown].map(hasNewEvidence)).toEqual([false, true]);
    expect(await gate([same], works)).toMatchObject({ seen: "fixed 3 of 3 moments", replays: 0 });
    expect(await gate([grown], works)).toMatchObject({ evidence: "verified", replays: 14 });
  });

  it("counts once the sessions that turn out to be one", async () => {
    const { ledger: earlier } = await gate([rule("a", tasksOf(4))], works);
    const joined = tasksOf(7).map((task, index) => (index < 4 ? { ...task, unit: "h3" } : task));
    expect((await gate([{ ...rule("a", joined), earlier }], works)).reason).toContain("this one has 4");
  });

  it("goes on where the replays ran out", async () => {
    const short = await gate([rule("a", tasksOf(5))], works, { maxReplays: 12 });
    const next = { ...rule("a", tasksOf(5)), earlier: short.ledger };
    expect([short.evidence, hasNewEvidence(next)]).toEqual(["suggested", true]);
    expect((await gate([next], works)).evidence).toBe("verified");
  });

  it("does not verify on old scores a rule that adds nothing today", async () => {
    const { ledger: earlier } = await gate([rule("a", tasksOf(7))], works);
    expect((await gate([{ ...rule("a", tasksOf(7)), earlier }], () => 1)).evidence).not.toBe("verified");
  });
});

describe("a model as noisy as a coin", { tags: ["slow"] }, () => {
  async function shareVerified(nights, night) {
    const random = seeded(7);
    let verified = 0;
    for (let count = 0; count < nights; count++)
      verified += Number((await night(random)).evidence === "verified");
    return verified / nights;
  }
  const swing = (task) => (task.slice(1) % 2 ? 0.9 : 0.1);

  it.each([
    ["no effect", 0.5, () => 0.5, 0, 0.05],
    ["effects that cancel", 0.5, swing, 0, 0.05],
    ["+0.2", 0.5, () => 0.7, 0.6, 1],
    ["+0.4", 0.5, () => 0.9, 0.95, 1],
    ["0.1 to 0.9", 0.1, () => 0.9, 0.99, 1],
  ])("meets the target for %s", async (_, before, after, least, most) => {
    const share = await shareVerified(200, (random) =>
      gate([rule("a", tasksOf(7))], (has, task) => random() < (has("a") ? after(task) : before)),
    );
    expect(share).toBeGreaterThanOrEqual(least);
    expect(share).toBeLessThanOrEqual(most);
  });

  it("gives a useless rule no better chance over 30 nights", async () => {
    const share = await shareVerified(60, async (random) => {
      let result = {};
      for (let night = 0; night < 30 && result.evidence !== "verified"; night++)
        result = await gate(
          [{ ...rule("a", tasksOf(5 + (night >> 1))), earlier: result.ledger }],
          () => random() < 0.5,
        );
      return result;
    });
    expect(share).toBeLessThanOrEqual(0.05);
  });
});

describe("through whole nights with default settings", { tags: ["slow"] }, () => {
  const RUNS = 10;

  // So few runs catch a night that is wired wrongly. The rates are held above, and measured by the benchmark.
  it.each(CASES.filter(({ nights }) => !nights))("stays near the target for: $name", async (scenario) => {
    const random = seeded(5);
    const runs = [];
    while (runs.length < RUNS) runs.push(await runCase(engine, scenario, 7, random));
    const share = (rule) => runs.filter((run) => run[rule]).length / RUNS;
    const [least, most] = scenario.target;
    expect(share("tried")).toBeGreaterThanOrEqual(least - 0.25);
    expect(share("tried")).toBeLessThanOrEqual(most + 0.15);
    expect(share("good")).toBeGreaterThanOrEqual(scenario.rules ? 0.8 : 0);
    if (least === 0.99) expect(Math.max(...runs.map(({ replays }) => replays))).toBeLessThanOrEqual(60);
  });

  it("gives a rewording no fresh chance on tasks where luck had a part", async () => {
    const tries = (first) => {
      // The second night's wording looks perfect, as one in many does by luck.
      const model = () => (has, task, reflections) =>
        Number(reflections === 1 ? first(has, task) : has.tried);
      return runCase(engine, { model, nights: 2, reworded: true }, 5, seeded(1));
    };
    expect((await tries((has, task) => has.tried === (task % 2 === 0))).tried).toBe(false);
    expect((await tries(() => false)).tried).toBe(true);
  });

  it("stops spending on tasks that rule after rule has failed on, until five new ones come", async () => {
    const { night, memory } = createNights();
    const callsOn = async (count, wording) => {
      // A change to the instructions is no fresh start.
      put(memory, `Release ${wording} is out.\n`);
      const backend = scripted(proposing(add(`Look ${wording} times.`)));
      const { report } = await night({ backend, tasks: passTasks(count) });
      return { ...report, calls: backend.calls.length };
    };
    for (const wording of [1, 2, 3, 4]) expect((await callsOn(10, wording)).verdict).toBe("reject");
    expect(await callsOn(12, 5)).toMatchObject({
      calls: 0,
      estimate: { calls: 0 },
      verdict: "inconclusive",
      reason: expect.stringContaining("Add 4 more held-out tasks"),
    });
    expect((await night({ tasks: passTasks(20) })).report.verdict).toBe("accept");
  });

  it("with the gate off, gives no accept and adopts nothing unattended", async () => {
    const { night, memory, workspace } = createNights();
    const { report, adopted } = await night({ settings: { gate_mode: "off", auto_adopt: true } });
    expect([report.verdict, adopted, existsSync(memory)]).toEqual(["inconclusive", false, false]);
    expect(report.notes.join()).toMatch("only verified rules");
    expect((await engine.adoptProposal(workspace)).edits).toHaveLength(1);
  });

  it("replays only the new tasks of a growing bank", async () => {
    const fixesTwo = { model: () => (has, task) => Number(has.tried || task > 1) };
    const [one, four] = [1, 4].map((nights) => runCase(engine, { ...fixesTwo, nights }, 7, seeded(1)));
    expect((await four).replays - (await one).replays).toBe(3 * 2);
  });
});
