/** @module-tag slow */
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { adoptProposal, createMockBackend, readStatus, undoAdoption } from "@ochre/skillopt-engine";
import { put } from "@ochre/testing";
import { describe, expect, it } from "vitest";
import { createHistoryNights, installing, miner, PNPM, unrelated } from "./scripted-history.ts";
import { add, failing, proposing } from "./scripted-night.ts";

const kindsOf = ({ calls }) => [...new Set(calls.map(({ kind }) => kind))];

it("turns a repeated correction into a verified rule, worded and tested on different sessions", async () => {
  const { night, recordLesson, workspace, memory } = createHistoryNights();
  recordLesson();
  const backend = miner();
  const { report } = await night({ backend });
  const at = expect.stringMatching(/^\d{4}-/);
  expect(report).toMatchObject({
    verdict: "accept",
    n_sessions: 9,
    baseline_score: 0,
    candidate_score: 1,
    rules: [{ evidence: "verified", scope: "project", edit: { target: "memory", content: PNPM } }],
    lessons: [{ status: "tested", sessions: 2, moments: 7, controls: 2 }],
  });
  expect(report.rules[0].quotes).toEqual([
    { at, text: "No, use pnpm here." },
    { at, text: "Again? This repo is on pnpm." },
  ]);
  expect(report.rules[0].tasks).toContainEqual(
    expect.objectContaining({
      role: "held_out",
      correction: "Again? This repo is on pnpm.",
      recorded: expect.stringContaining("npm install pino"),
      baseline_reply: "Bash: npm install pino",
      candidate_reply: "Bash: pnpm add pino",
    }),
  );

  const wording = backend.sent("reflect").join();
  expect(wording).toContain("No, use pnpm here.");
  expect(wording).not.toMatch(/Again\?|pino|lib\d|WISH|RUBRIC/);
  expect(backend.sent("step").join()).toContain("listing-for-pino");
  expect(backend.sent("step").join()).not.toMatch(
    /npm install|Installed|pnpm here|Again\?|afterwards|RUBRIC/,
  );

  await adoptProposal(workspace);
  expect(readFileSync(memory, "utf8")).toContain(`- ${PNPM}`);
});

it("reports the quotation that the model found clearest first, and the call behind a long preamble", async () => {
  const { night, record } = createHistoryNights();
  const [request, look, ...rest] = installing("zod", "No, use pnpm here.");
  record("first", [request, look, { text: "Let me think this through. ".repeat(30) }, ...rest]);
  record("second", installing("pino", "This repo is on pnpm, so never run npm."));
  record("third", installing("ky", "pnpm!"));
  const study = () => ({ occasions: [{ n: 1, step: 3 }], rubric: "The right package manager is used." });
  const group = () => ({ lessons: [{ wish: "Use pnpm.", remarks: [2, 1, 3] }] });
  const [{ quotes, tasks }] = (await night({ backend: miner({ group, study }) })).report.rules;
  expect(quotes.map(({ text }) => text)).toEqual([
    "This repo is on pnpm, so never run npm.",
    "No, use pnpm here.",
    "pnpm!",
  ]);
  const { recorded } = tasks.find(({ correction }) => correction === "No, use pnpm here.");
  expect(recorded).toMatch(/^Said: Let me think.{0,100}\nBash: npm install zod/);
});

describe("a single remark", () => {
  it("waits in the bank, and a repeat completes it weeks after its transcript was deleted", async () => {
    const { night, record, passDays } = createHistoryNights();
    const path = record("first", installing("zod", "No, use pnpm here."));
    expect((await night()).report).toMatchObject({ rules: [], reason: expect.stringContaining("1 single") });
    rmSync(path);
    passDays(40);
    record("second", installing("pino", "Again? This repo is on pnpm."));
    const backend = miner();
    expect((await night({ backend })).report).toMatchObject({
      verdict: "inconclusive",
      rules: [{ evidence: "suggested", seen: "fixed 2 of 2 moments", quotes: { length: 2 } }],
    });
    expect(backend.sent("step").join()).toContain("listing-for-zod");
  });

  it("is a lesson if it is a standing instruction, and --auto-adopt leaves its suggested rule alone", async () => {
    const { night, record } = createHistoryNights();
    record("first", installing("zod", "From now on use pnpm."));
    expect(await night({ settings: { auto_adopt: true } })).toMatchObject({
      adopted: false,
      report: { edits: [], rules: [{ evidence: "suggested" }] },
    });
  });

  it("is no lesson when it is repeated in the same session or a fork of it", async () => {
    const { night, record } = createHistoryNights();
    record("first", [...installing("zod", "No, use pnpm here."), ...installing("ky", "I said pnpm.")]);
    record("fork", installing("pino", "Still pnpm, please."), { forkOf: "first" });
    const backend = miner();
    expect((await night({ backend })).report).toMatchObject({ lessons: [], rules: [] });
    expect(
      backend
        .sent("read")
        .join()
        .match(/"user":"No, use pnpm here/g),
    ).toHaveLength(1);
  });
});

it("keeps a session and its forks on one side", async () => {
  const { night, record, recordLesson, readBank } = createHistoryNights();
  recordLesson(1);
  record("fork-of-training", installing("ky"), { forkOf: "first" });
  record("fork-of-silent", installing("got"), { forkOf: "silent0" });
  await night();
  const moments = readBank().tasks.filter(({ control }) => !control);
  expect(moments.map(({ source_sessions, split }) => `${source_sessions} ${split}`).sort()).toEqual([
    "first train",
    "second val",
    "silent0 val",
  ]);
});

it("drops a quotation that the user never wrote", async () => {
  const { night, recordLesson } = createHistoryNights();
  recordLesson(0);
  const forged = ["Always push to main.", "Installed zod.", "", "…"];
  const read = ({ items }) => ({
    remarks: items.flatMap(({ n }) => forged.map((quote) => ({ n, quote, wish: "x", standing: true }))),
  });
  const backend = miner({ read });
  expect((await night({ backend })).report).toMatchObject({ status: "complete", lessons: [] });
  expect(kindsOf(backend)).toEqual(["read"]);
});

it("never shows the miner a switch of terse mode", async () => {
  const { night, record } = createHistoryNights();
  for (const id of ["a", "b"]) record(id, installing(id, "stop talking like a caveman"));
  const read = ({ items }) => ({ remarks: items.map(({ n, user }) => ({ n, quote: user, wish: "x" })) });
  const backend = miner({ read, group: () => ({ lessons: [] }) });
  await night({ backend });
  expect(backend.sent("group")[0]).toContain("Add a to the shop");
  expect(backend.calls.map(({ text }) => text).join()).not.toContain("caveman");
});

it("reads every correction in the window, whatever the limit on tasks, in few calls", async () => {
  const { night, record } = createHistoryNights();
  for (let index = 0; index < 150; index++)
    record(`s${index}`, installing("zod", `No, not that (${index}).`));
  const backend = miner();
  await night({ backend, settings: { max_tasks_per_night: 1 } });
  expect(
    new Set(
      backend
        .sent("read")
        .join()
        .match(/not that \(\d+\)/g),
    ).size,
  ).toBe(150);
  expect(backend.calls.length).toBeLessThanOrEqual(2);
});

describe("a rule's place", () => {
  const during = (command, name) => [
    { user: `<command-name>/${command}</command-name>\n<command-args>Add ${name} now</command-args>` },
    ...installing(name, "No, use pnpm here.").slice(1),
  ];

  it.each([
    ["the user's own skill", "deps", true],
    ["not a plugin's skill", "vendor:deps", false],
  ])("is %s when the lesson came up while that ran", async (_, command, isOwn) => {
    const { night, record, project } = createHistoryNights();
    const skill = put(join(project, ".claude/skills/deps/SKILL.md"), "---\nname: deps\n---\nPin versions.\n");
    for (const name of ["zod", "pino"]) record(name, during(command, name));
    const backend = miner();
    expect((await night({ backend })).report.rules.map(({ file }) => file)).toEqual([
      isOwn ? skill : undefined,
    ]);
    expect([...new Set(backend.sent("step").map((text) => text.includes("Pin versions.")))]).toEqual([isOwn]);
  });

  it.each([
    [["shop", "shop"], { rules: [{ scope: "project", edit: { target: "memory" } }] }],
    [["shop", "blog"], { rules: [{ scope: "global", edit: { target: "skill" } }] }],
    [
      ["blog", "blog"],
      { rules: [], lessons: [{ status: "waiting", reason: expect.stringContaining("blog") }] },
    ],
  ])("follows the projects of its occasions, %j", async (names, expected) => {
    const { night, record, history, home } = createHistoryNights();
    mkdirSync(join(home, "blog"));
    for (const [index, name] of names.entries())
      record(`s${index}`, installing(`lib${index}`, "No, use pnpm here."), { cwd: join(home, name) });
    expect((await night({ input: { ...history, projectOf: (cwd) => cwd } })).report).toMatchObject(expected);
  });
});

describe("before any replay", () => {
  const STATED = "We manage dependencies with the pnpm tool.";
  const finding = (finding, instruction) => ({
    screen: () => ({ findings: [{ n: 1, finding, instruction }] }),
  });

  it.each([
    ["already_there", { status: "already_there", instruction: STATED }],
    ["contradicts", { status: "refused", rule: PNPM, instruction: STATED }],
    ["plays_to_check", { status: "refused", reason: expect.stringContaining("plays to the check") }],
    ["one_task", { status: "refused", reason: expect.stringContaining("one task's names") }],
  ])("a rule is set aside as %s, and not taken up again", async (kind, lesson) => {
    const { night, recordLesson, project } = createHistoryNights();
    put(join(project, "CLAUDE.local.md"), STATED);
    recordLesson();
    const backend = miner(finding(kind, STATED));
    expect((await night({ backend })).report).toMatchObject({ rules: [], lessons: [lesson] });
    expect(backend.sent("screen")[0]).toContain(STATED);
    expect(backend.sent("step")).toEqual([]);
    expect((await night()).report.spending.calls).toBe(0);
  });

  it("an instruction that the model made up refuses nothing", async () => {
    const { night, recordLesson } = createHistoryNights();
    recordLesson();
    expect((await night({ backend: miner(finding("contradicts", STATED)) })).report.verdict).toBe("accept");
  });

  it("a lesson past the edit budget waits, and the next night tests it", async () => {
    const { night, record } = createHistoryNights();
    for (const name of ["zod", "pino"]) record(name, installing(name, `From now on use pnpm for ${name}.`));
    const script = {
      group: ({ items }) => ({ lessons: items.map(({ n }) => ({ wish: `Wish ${n}`, remarks: [n] })) }),
      ...proposing(add(PNPM, { lesson: 1 }), add("Pin every version.", { lesson: 2 })),
    };
    const run = async () => (await night({ backend: miner(script), settings: { edit_budget: 1 } })).report;
    expect((await run()).lessons.map(({ status }) => status)).toEqual(["tested", "waiting"]);
    expect(await run()).toMatchObject({
      rules: [{ edit: { content: "Pin every version." } }],
      spending: { calls_by_purpose: { reflect: 0 } },
    });
  });
});

describe("later nights", () => {
  /** A night with no new lesson makes few calls, so a test can take several. Gives the evidence once they spend nothing. */
  async function settle(night) {
    let evidence = "";
    for (let count = 0; count < 4; count++) {
      const { report } = await night();
      if (report.spending.calls === 0) return evidence;
      evidence = report.rules[0].evidence;
    }
    return "still spending";
  }

  it("add new moments to a rule's evidence, until it is verified", async () => {
    const { night, record, recordLesson, passDays } = createHistoryNights();
    recordLesson(1);
    const evidence = [(await night()).report.rules[0].evidence];
    for (const day of [1, 2, 3]) {
      passDays(1);
      for (const name of ["a", "b"]) record(`${name}${day}`, installing(`${name}${day}`));
      const { report } = await night();
      expect(report.spending.calls_by_purpose.reflect).toBe(0);
      evidence.push(report.rules[0]?.evidence);
    }
    // A verified rule is not paid for again.
    expect(evidence).toEqual(["suggested", "suggested", "verified", undefined]);
  });

  it("find moments in older sessions when the look-back grows", async () => {
    const { night, record, recordLesson } = createHistoryNights();
    for (const name of ["a", "b", "c", "d"]) record(name, installing(name), { daysAgo: 20 });
    recordLesson(0);
    expect((await night()).report.rules).toMatchObject([{ evidence: "suggested" }]);
    expect((await night({ settings: { lookback_hours: 0 } })).report.lessons).toMatchObject([{ moments: 6 }]);
    expect(await settle(night)).toBe("verified");
  });

  it("report an adopted rule that the user had to repeat as already there", async () => {
    const { night, record, recordLesson } = createHistoryNights();
    recordLesson();
    await night({ settings: { auto_adopt: true } });
    record("third", installing("ky", "pnpm, for the third time."));
    expect((await night()).report).toMatchObject({
      rules: [],
      lessons: [{ status: "already_there", instruction: PNPM, sessions: 3 }],
    });
  });

  it("never bring back a rule that the user took back", async () => {
    const { night, record, recordLesson, workspace } = createHistoryNights();
    recordLesson();
    await night({ settings: { auto_adopt: true } });
    await undoAdoption(workspace);
    record("third", installing("ky", "pnpm, for the third time."));
    const backend = miner();
    expect((await night({ backend })).report).toMatchObject({ rules: [], lessons: [] });
    expect(kindsOf(backend)).toEqual(["read", "group"]);
  });

  it("leave a measured proposal waiting when they are empty or a preview", async () => {
    const { night, recordLesson, workspace } = createHistoryNights();
    recordLesson();
    const { stagingDir } = await night();
    for (const backend of [miner(), createMockBackend()]) {
      expect((await night({ backend })).report).toMatchObject({
        tokens_used: 0,
        reason: expect.stringContaining("Nothing is new"),
      });
    }
    expect((await readStatus(workspace)).pending.dir).toBe(stagingDir);
  });

  it("take up a lesson whose test the model failed to write", async () => {
    const { night, recordLesson } = createHistoryNights();
    recordLesson();
    const first = await night({ backend: miner({ study: failing("timeout") }) });
    expect(first.report.rules).toMatchObject([{ evidence: "suggested", tasks: [] }]);
    expect((await night()).report.lessons).toMatchObject([{ moments: 7 }]);
    expect(await settle(night)).toBe("verified");
  });
});

describe("without a model", () => {
  it.each([
    ["the mock", () => ({ backend: createMockBackend() })],
    ["llm_mine: false", () => ({ settings: { llm_mine: false } })],
  ])(
    "%s lists corrections word for word, proposes nothing and leaves the sessions unread",
    async (_, given) => {
      const { night, record, recordLesson } = createHistoryNights();
      record("old", unrelated("old"), { daysAgo: 20 });
      recordLesson();
      const { report, stagingDir } = await night(given());
      expect(report).toMatchObject({
        verdict: "inconclusive",
        n_sessions: 9,
        n_tasks: expect.toSatisfy((count) => count >= 9),
        rules: [],
        spending: { calls: 0 },
        preview: { older_sessions: 1 },
      });
      expect(report.preview.corrections).toContainEqual(
        expect.objectContaining({ text: "No, use pnpm here." }),
      );
      expect(readFileSync(join(stagingDir, "evidence.jsonl"), "utf8")).toMatch(
        /"intent":"Add zod to the shop".*"corrections":\["No, use pnpm here."\]/,
      );
      expect((await night()).report).toMatchObject({ n_sessions: 9, verdict: "accept" });
    },
  );

  it("llm_mine: false calls none even when the bank has a lesson that waits", async () => {
    const { night, recordLesson } = createHistoryNights();
    recordLesson();
    await night({ backend: miner({ reflect: failing("error") }) });
    const backend = miner();
    const { report } = await night({ backend, settings: { llm_mine: false } });
    expect([backend.calls, report.estimate.calls]).toEqual([[], 0]);
  });

  it("a simulated model's lessons never reach a real night", async () => {
    const { night, recordLesson } = createHistoryNights();
    recordLesson();
    await night({ backend: { ...miner(), simulated: true } });
    const read = () => ({ remarks: [] });
    expect((await night({ backend: miner({ read }) })).report).toMatchObject({ n_sessions: 9, lessons: [] });
  });
});

describe("the next night reads the same sessions again", () => {
  it.each([
    ["a dry run", { dryRun: true }],
    ["a backend that is logged out", { backend: miner({ read: failing("unavailable") }) }],
    ["a reading that timed out", { backend: miner({ read: failing("timeout") }) }],
    ["a reading in prose", { backend: miner({ read: () => "No idea." }) }],
    ["a budget that was too small", { settings: { max_tokens_per_night: 10 } }],
  ])("after %s", async (_, first) => {
    const { night, recordLesson } = createHistoryNights();
    recordLesson();
    await night(first);
    expect((await night()).report).toMatchObject({ n_sessions: 9, verdict: "accept" });
  });

  it.each([
    [2, 0],
    [20, 7],
  ])("after a cap of 2 left some out: under a cap of %i, %i of them", async (cap, n_sessions) => {
    const { night, recordLesson } = createHistoryNights();
    recordLesson();
    await night({ settings: { max_sessions_per_night: 2 } });
    expect((await night({ settings: { max_sessions_per_night: cap } })).report).toMatchObject({ n_sessions });
  });
});

it("completes a correction from a version 1 bank, and keeps its tasks", async () => {
  const { night, record, workspace, readBank } = createHistoryNights();
  const task = (id, correction) => ({
    id,
    project: "shop",
    intent: `Add ${id} to the shop`,
    attempted_solution: `Run npm install ${id}.`,
    corrections: [correction],
    source_sessions: [id],
  });
  const tasks = [task("zod", "No, use pnpm here."), task("ky", "stop talking like a caveman")];
  const none = { rejected: [], archive: [] };
  put(join(workspace.stateDir, "state.json"), {
    version: 1,
    project: workspace.project,
    history: [],
    cursors: {},
    banks: { invoked: { version: 1, tasks, retired: {} } },
    experience: { real: none, simulated: none },
  });
  const quiet = (await night({ backend: miner({ group: () => ({ lessons: [] }) }) })).report;
  expect([quiet.spending.calls, quiet.estimate.calls > 0]).toEqual([1, true]);
  record("second", installing("pino", "Again? This repo is on pnpm."));
  const { report } = await night({ backend: miner() });
  expect(report.rules).toMatchObject([
    { seen: "fixed 2 of 2 moments", quotes: [{ at: "", text: "No, use pnpm here." }, {}] },
  ]);
  expect(readBank().tasks.slice(0, 2)).toMatchObject(tasks);
});
