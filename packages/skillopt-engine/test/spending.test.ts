/** @module-tag slow */
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHandoffBackend } from "@ochre/backends";
import { changeRules } from "@ochre/rulebook";
import { createTask, estimateNight } from "@ochre/skillopt-engine";
import { put, seeded } from "@ochre/testing";
import { describe, expect, it } from "vitest";
import {
  agent,
  bash,
  createHistoryNights,
  installing,
  miner,
  minerScript,
  PNPM,
  stepping,
} from "./scripted-history.ts";
import { add, createNights, failing, passTasks, proposing, RULE, scripted } from "./scripted-night.ts";

/** An agent that makes its move and then never stops, which is the dearest kind to replay. */
const restless = (call) => {
  const next = agent()(call);
  return next.calls.length > 0 ? next : stepping({ tool: "Bash", input: { command: "ls", replayed: true } });
};
const AGENTS = {
  "acts at once": agent(),
  "looks first": agent(1),
  "looks three times": agent(3),
  "never stops": restless,
};

describe.each(Object.keys(AGENTS))("with an agent that %s", (name) => {
  it.each([
    ["checks", {}],
    ["a judge", { checks: [] }],
  ])("a clear rule under %s takes at most 80 calls, and a quiet night 30", async (_, script) => {
    const { night, record, recordLesson, options } = createHistoryNights();
    recordLesson(20);
    const run = async () => {
      const backend = miner({ ...script, step: AGENTS[name] });
      const estimate = await estimateNight({ ...options, backend });
      expect(backend.calls).toEqual([]);
      const { report } = await night({ backend });
      expect(estimate).toMatchObject(report.estimate);
      return { report, calls: backend.calls.length };
    };
    const first = await run();
    expect(first.report.verdict).toBe("accept");
    expect(first.calls).toBeLessThanOrEqual(80);
    const { estimate, tokens_used } = first.report;
    for (const ratio of [estimate.calls / first.calls, estimate.tokens / tokens_used])
      expect(ratio).toSatisfy((value) => value > 0.4 && value < 2.5);

    for (let index = 0; index < 20; index++) record(`later${index}`, installing(`later${index}`));
    const quiet = await run();
    expect(quiet.calls).toBeLessThanOrEqual(30);
    expect(quiet.report.rules.filter(({ evidence }) => evidence !== "verified")).toEqual([]);
  });
});

it.each([
  [0, 14],
  [1, 14],
  [1, 20],
  [2, 14],
  [3, 9],
])(
  "a clear rule on 40 moments, with %i looks first and %i held out, takes at most 80 calls",
  async (looks, heldOut) => {
    const checks = [
      { op: "called", tool: "Bash", arg: "^pnpm add" },
      { op: "not_called", tool: "Bash", arg: "^npm " },
    ];
    const tasks = passTasks(40, { steps: [bash("ls")], judge: { kind: "rule", checks } }).map((task, index) =>
      createTask({ ...task, intent: `Add ${task.id}`, split: index < heldOut ? "val" : "train" }),
    );
    const backend = miner({ step: agent(looks) });
    const { report } = await createNights().night({ backend, tasks });
    expect(report.verdict).toBe("accept");
    expect(backend.calls.length).toBeLessThanOrEqual(80);
    expect(report.estimate.calls / backend.calls.length).toSatisfy((ratio) => ratio > 0.5 && ratio < 2);
  },
);

it("estimates a night on tasks within a factor of two, and says so before the first call", async () => {
  const { night, memory } = createNights();
  put(memory, "The handler validates its input.\n".repeat(600));
  const events = [];
  const { report } = await night({ tasks: passTasks(20), onProgress: ({ type }) => events.push(type) });
  expect(report.spending.calls).toBeLessThanOrEqual(80);
  for (const ratio of [
    report.estimate.calls / report.spending.calls,
    report.estimate.tokens / report.tokens_used,
  ])
    expect(ratio).toSatisfy((value) => value > 0.5 && value < 2);
  expect(events[0]).toBe("estimate");
});

it("tests the rule that could be verified, beside the one that came up most often", async () => {
  const { night, record, recordLesson } = createHistoryNights();
  recordLesson(8);
  // Together these would overfill the learned block, which is empty.
  const rules = Array.from({ length: 12 }, (_, index) => `Mind ${`detail${index} `.repeat(45)}always.`);
  for (const index of rules.keys()) record(`own${index}`, installing("ky", `From now on pnpm ${index}.`));
  const remarks = [[1, 2], ...rules.map((_, index) => [index + 3])];
  const { study } = minerScript();
  const backend = miner({
    group: () => ({ lessons: remarks.map((each) => ({ wish: `Wish ${each}.`, remarks: each })) }),
    // Only the fifth lesson in line has moments in other sessions.
    study: (call) => ({ ...study(call), ...(!call.prompt.includes("Wish 11.") && { look_for: [] }) }),
    ...proposing(...rules.toSpliced(4, 0, PNPM).map((rule) => add(rule))),
  });
  const { report } = await night({ backend, settings: { edit_budget: 2 } });
  expect(report.rules.map(({ edit }) => edit.content)).toEqual([PNPM, rules[0]]);
  expect(report.verdict).toBe("accept");
  const waiting = report.lessons.filter(({ status }) => status === "waiting");
  expect(waiting.map(({ reason }) => reason)).toEqual(Array(11).fill(expect.stringContaining("edit budget")));
});

describe("with a CLAUDE.md of 251 KB", () => {
  const HUGE = "The handler validates its input and logs the outcome.\n".repeat(4760);

  it("a night on history refuses before the first call, and names the cause and the setting", async () => {
    const { night, recordLesson, memory, options } = createHistoryNights();
    put(memory, HUGE);
    recordLesson();
    const backend = miner();
    const cause = expect.stringMatching(/max_tokens_per_night.*instruction files/);
    expect(await estimateNight({ ...options, backend })).toMatchObject({ refusal: cause });
    expect((await night({ backend })).report).toMatchObject({ status: "budget", reason: cause });
    expect(backend.calls).toEqual([]);
    const raised = { max_tokens_per_night: 6_000_000 };
    expect((await night({ backend, settings: raised })).report.verdict).toBe("accept");
  });

  it("a night on forty tasks tests fewer, and reaches a verdict", async () => {
    const { night, memory } = createNights();
    put(memory, HUGE);
    const { report } = await night({ tasks: passTasks(40) });
    expect(report).toMatchObject({ status: "complete", verdict: "accept" });
    expect(report.tokens_used).toBeLessThanOrEqual(3_000_000);
  });
});

it.each([500, 12_000, 30_000, 60_000])("stays within a budget of %i tokens", async (limit) => {
  const heavy = { ok: true, text: "no", usage: { inputTokens: 3000, outputTokens: 50 } };
  const backend = scripted({ replay: () => heavy });
  const { report } = await createNights().night({ backend, settings: { max_tokens_per_night: limit } });
  expect(report).toMatchObject({ accepted: false, spending: { calls: backend.calls.length } });
  expect(report.reason).toMatch(/max_tokens_per_night|budget/);
  expect(report.tokens_used).toBeLessThanOrEqual(limit);
});

it.each([".skillopt-sleep", ".skillopt-sleep/staging"])(
  "makes no call when %s cannot hold the result",
  async (name) => {
    const { night, project } = createNights();
    put(join(project, name), "a file");
    const backend = scripted();
    await expect(night({ backend })).rejects.toThrow(".skillopt-sleep");
    expect(backend.calls).toEqual([]);
  },
);

describe("a night that is cut short", () => {
  const limit = { ok: false, kind: "limit", message: "Come back at 9:00." };
  const ENDINGS = {
    "Ctrl-C": (controller) => controller.abort() ?? failing("aborted")(),
    "a logout": failing("unavailable"),
    "a run of failures": failing("error"),
    "a usage limit": () => limit,
  };

  /** Answers `paid` calls, and ends every later one. */
  function endingAfter(paid, end) {
    const [model, controller] = [miner(), new AbortController()];
    const guard = (method) => async (request) =>
      model.calls.length < paid ? model[method](request) : end(controller);
    return {
      backend: { ...model, complete: guard("complete"), step: guard("step") },
      signal: controller.signal,
    };
  }
  const questions = ({ calls }) =>
    calls.map(
      ({ kind, prompt, sample, conversation }) =>
        `${kind} ${sample} ${prompt?.length} ${conversation?.length}`,
    );

  it.each(Object.keys(ENDINGS).flatMap((name) => [1, 4, 15].map((paid) => [name, paid])))(
    "by %s after %i calls goes on from there, and pays for nothing twice",
    async (name, paid) => {
      const { night, recordLesson, workspace } = createHistoryNights();
      recordLesson();
      const whole = miner();
      await night({ backend: whole, dryRun: true });

      const first = endingAfter(paid, ENDINGS[name]);
      expect((await night(first)).report.accepted).toBe(false);
      const backend = miner();
      expect((await night({ backend })).report.verdict).toBe("accept");
      expect(first.backend.calls.length + backend.calls.length).toBe(whole.calls.length);
      expect(questions(backend).filter((each) => questions(first.backend).includes(each))).toEqual([]);
      expect(existsSync(join(workspace.stateDir, "answers.jsonl"))).toBe(false);
    },
  );

  it("by a usage limit makes no further call, and says when to come back", async () => {
    const { night, workspace } = createNights();
    let count = 0;
    const backend = scripted({ replay: () => (++count > 2 ? limit : "no") });
    const { report } = await night({ backend, tasks: passTasks(40), settings: { workers: 1 } });
    expect([backend.calls.length, report.reason]).toEqual([3, expect.stringContaining("9:00")]);
    expect(statSync(join(workspace.stateDir, "answers.jsonl")).mode & 0o777).toBe(0o600);
  });

  it("does not keep an answer that it could not use", async () => {
    const { night } = createNights();
    await night({ backend: scripted({ reflect: () => "{broken" }) });
    expect((await night()).report).toMatchObject({ verdict: "accept", spending: { reused_calls: 5 } });
  });
});

it("never takes a sample's name twice over finished nights", async () => {
  const { night } = createNights();
  const random = seeded(1);
  const backend = scripted({ replay: () => (random() < 0.5 ? "PASS" : "no") });
  for (const _ of [1, 2, 3]) expect((await night({ backend })).report.spending.reused_calls).toBe(0);
  const samples = backend.calls.flatMap(({ sample }) => sample ?? []);
  expect(new Set(samples).size).toBe(samples.length);
});

describe("a handoff", () => {
  /** Answers round after round, and checks that the last round reads every answer that was asked for. */
  async function answerRounds({ night, home }, script, options) {
    const dir = join(home, "handoff");
    const model = scripted({ ...script, step: undefined });
    const asked = new Set();
    for (let rounds = 0; ; rounds++) {
      const handoff = createHandoffBackend({ dir });
      const read = new Set();
      const complete = (request) => {
        read.add(JSON.stringify([request.system, request.prompt, request.sample]));
        return handoff.complete(request);
      };
      const { report } = await night({ ...options, backend: { ...handoff, complete } });
      if (report.status !== "pending") {
        expect([...asked].filter((each) => !read.has(each))).toEqual([]);
        expect(rounds).toBeLessThanOrEqual(8);
        expect(asked.size).toBeLessThanOrEqual(200);
        return report;
      }
      await handoff.flush();
      const { pending } = JSON.parse(readFileSync(join(dir, "pending.json"), "utf8"));
      const fresh = [...read].filter((each) => !asked.has(each));
      expect(fresh).toHaveLength(pending.length);
      for (const each of fresh) {
        asked.add(each);
        const [system, prompt, sample] = JSON.parse(each);
        const entry = pending.find(
          (other) =>
            other.prompt.endsWith(prompt) && other.prompt.includes(system) && other.sample === (sample ?? ""),
        );
        writeFileSync(entry.answer_file, (await model.complete({ system, prompt, sample })).text);
      }
    }
  }

  /** An agent that never stops, in the rendered form. */
  const replay = ({ system, prompt }) => {
    const install = system.includes(PNPM) ? "pnpm add x" : "npm install x";
    const command = prompt.includes("Add ") && !prompt.includes(install) ? install : "git log";
    return { actions: [{ tool: "Bash", input: { command } }] };
  };
  const OTHERS = ["Pin every version.", "Sort the imports.", "Keep the logo square."];

  it.each([
    ["checks", {}],
    ["a judge", { checks: [] }],
  ])("on history with %s takes at most 8 rounds and 200 prompts, and uses every answer", async (_, given) => {
    const nights = createHistoryNights();
    nights.recordLesson(20);
    for (const index of OTHERS.keys())
      nights.record(`own${index}`, installing("ky", `From now on pnpm ${index}.`));
    const script = minerScript({
      ...given,
      replay,
      group: () => ({
        lessons: [[1, 2], [3], [4], [5]].map((remarks) => ({ wish: `Wish ${remarks}`, remarks })),
      }),
      ...proposing(...[PNPM, ...OTHERS].map((rule) => add(rule))),
    });
    const report = await answerRounds(nights, script);
    expect(report).toMatchObject({ verdict: "accept", approximate: true });
    // Four rules do not fit. Those that are tested get all their held-out moments, and the rest wait.
    const waiting = report.lessons.filter(({ status }) => status === "waiting");
    expect(report.rules.length + waiting.length).toBe(4);
    expect(waiting[0].reason).toMatch("200 prompts");
    for (const { tasks } of report.rules)
      expect(tasks.filter(({ role }) => role === "held_out").length).toBeGreaterThanOrEqual(6);
  });

  it("with rules in force takes no more rounds, and uses every answer", async () => {
    const nights = createHistoryNights();
    await changeRules(nights.workspace, (book) => OTHERS.map((text) => book.add({ text })));
    nights.recordLesson(20);
    const script = minerScript({
      replay,
      checks: [],
      group: () => ({ lessons: [{ wish: "Use pnpm.", remarks: [1, 2] }] }),
      describe: ({ items }) => ({ rules: items.map(({ n }) => ({ n, applies: [{ tool: "Bash" }] })) }),
      compare: () => ({ same: [{ rule: 2, keep: 1 }] }),
    });
    expect(await answerRounds(nights, script)).toMatchObject({
      verdict: "accept",
      held: { length: 3 },
      changes: [{ kind: "merge" }],
    });
  });

  it("with more remarks than one call can group leaves the rest to the next night", async () => {
    const nights = createHistoryNights();
    nights.recordLesson(20);
    const remarks = (item) =>
      item.user.includes("pnpm") ? Array(150).fill({ n: item.n, quote: item.user, wish: "Use pnpm." }) : [];
    const script = minerScript({
      checks: [],
      replay,
      read: ({ items }) => ({ remarks: items.flatMap(remarks) }),
    });
    expect((await answerRounds(nights, script)).notes.join()).toMatch(/no room.* 50 remark/);
  });

  it.each([
    ["replies", passTasks(40), proposing(...[RULE, ...OTHERS].map((rule) => add(rule)))],
    ["judged replies", passTasks(40, { reference_kind: "rubric" }), {}],
    [
      "judged moments",
      passTasks(40, { reference_kind: "rubric", steps: [bash("ls")], judge: {} }).map((task) =>
        createTask({ ...task, intent: `Add ${task.id}` }),
      ),
      minerScript({ replay, ...proposing(...[PNPM, ...OTHERS].map((rule) => add(rule))) }),
    ],
  ])("on a file of %s does so too", async (_, tasks, script) => {
    expect((await answerRounds(createNights(), script, { tasks })).verdict).toBe("accept");
  });
});
