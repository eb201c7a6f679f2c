import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  createHostSandbox,
  createSandbox,
  describeHost,
  restoreRelease,
  restoreReleasedPlugins,
  sharedBundle,
  startFakeModel,
} from "@ochre/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { BUNDLE, compatibleServer, withCli } from "./cli.ts";

const ADOPTED = "Install packages with pnpm, never npm.";
const USER_WIDE = "Lead with the conclusion.";
const UNDONE = "End with a question.";
const PENDING = "Name the currency of every amount.";
const PROMOTED = ["Run the migrations before the seed script.", "Stop the dev server before make e2e."];

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const textIn = (folder) =>
  filesIn(folder)
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");

function open() {
  const cli = withCli(restoreRelease(createSandbox()));
  const staging = join(cli.project, ".skillopt-sleep", "staging");
  const nightOf = (name) => JSON.parse(readFileSync(join(staging, name, "report.json"), "utf8")).night;
  const names = readdirSync(staging).filter((name) => !name.startsWith("."));
  const folders = Object.fromEntries(names.map((name) => [nightOf(name), join(staging, name)]));
  return {
    ...cli,
    folderOfNight: (night) => folders[night],
    read: (name) => readFileSync(join(cli.project, name), "utf8"),
    async ok(...args) {
      const result = await cli.json(args);
      expect(result, result.stderr).toMatchObject({ exitCode: 0 });
      return result;
    },
    async startSession(session_id, source) {
      const hook = join(await sharedBundle("claude-code"), "session-start.cjs");
      const input = JSON.stringify({ session_id, source, cwd: cli.project });
      return (await cli.exec("node", [hook], { input })).stdout;
    },
  };
}

describe("what version 0.1.0 stored", () => {
  it("is listed whole, and listing changes nothing in the project", async () => {
    const { ok, project, folderOfNight } = open();
    const before = textIn(project);
    expect((await ok("learn", "list")).entries).toMatchObject([
      { summary: PROMOTED[0], status: "promoted" },
      { summary: "Keep fixtures beside their tests.", status: "pending" },
      { summary: "Coupons never stack.", status: "pending", count: 2 },
      { summary: "make e2e fails", status: "promoted" },
      { summary: "Export orders as CSV", status: "resolved" },
    ]);
    await ok("learn", "check");
    const { signals } = await ok("learn", "inbox");
    expect(signals.map(({ kind, session_id }) => `${kind} ${session_id}`).sort()).toEqual([
      "correction plain",
      "error terse",
    ]);
    const rules = JSON.stringify((await ok("sleep", "rules")).rules);
    for (const rule of [ADOPTED, USER_WIDE, ...PROMOTED]) expect(rules).toContain(rule);

    const status = await ok("sleep", "status");
    expect(status).toMatchObject({
      night: 5,
      pending_staging: folderOfNight(5),
      schedule: { scheduled: true, description: expect.stringContaining("04:05") },
    });
    expect(status.history_tail.map(({ simulated }) => simulated)).toEqual([false, false, false, true, false]);
    expect(status.banked_tasks).toBeGreaterThan(0);
    expect((await ok("doctor")).hosts).toMatchObject({
      cursor: { installed: true },
      codex: { installed: true },
    });
    expect(textIn(project)).toBe(before);
  });

  it("gives a report for every night", async () => {
    const { ok, home, folderOfNight } = open();
    const page = join(home, "report.html");
    for (const [index, rule] of [ADOPTED, USER_WIDE, UNDONE, "Risks", PENDING].entries()) {
      await ok("sleep", "report", "--staging", folderOfNight(index + 1), "--output", page);
      expect(readFileSync(page, "utf8")).toContain(rule);
      if (rule === "Risks") expect(readFileSync(page, "utf8")).toMatch(/simulated/i);
    }
  });

  it("adopts the pending proposal, then undoes every adoption back to the user's own bytes", async () => {
    const { ok, read, env } = open();
    const before = read("CLAUDE.md");
    await ok("sleep", "adopt");
    for (const rule of [ADOPTED, PENDING]) expect(read("CLAUDE.md")).toContain(rule);
    for (const rule of [UNDONE, "Risks"]) expect(read("CLAUDE.md")).not.toContain(rule);

    await ok("sleep", "undo");
    expect(read("CLAUDE.md")).toBe(before);
    await ok("sleep", "undo");
    expect(textIn(env.CLAUDE_CONFIG_DIR)).not.toContain(USER_WIDE);
    expect(read("CLAUDE.md")).toBe(before);
    await ok("sleep", "undo");
    expect(read("CLAUDE.md")).toBe("# Shop\n\nPrices are in cents.\n");
  });

  it("adopts the simulated proposal by name, and still calls it simulated", async () => {
    const { ok, read, folderOfNight } = open();
    expect(await ok("sleep", "adopt", "--staging", folderOfNight(4))).toMatchObject({ simulated: true });
    expect(read("CLAUDE.md")).toContain("Risks");
  });

  it("demotes promoted rules, and counts a repeat on top of the stored ones", async () => {
    const { ok, read, project } = open();
    const { entries } = await ok("learn", "list");
    for (const { id } of entries.filter(({ status }) => status === "promoted"))
      await ok("learn", "demote", id);
    expect(read("AGENTS.md")).toBe("# Agents\n\nAsk before deploying.\n");
    expect(existsSync(join(project, "TOOLS.md"))).toBe(false);

    const repeat = ["--type", "learning", "--summary", "Coupons never stack.", "--session", "c"];
    expect(await ok("learn", "add", ...repeat)).toMatchObject({ outcome: "repeat", id: entries[2].id });
    expect((await ok("learn", "list")).entries[2].count).toBe(3);
  });

  it("unschedules and uninstalls, leaving what is the user's", async () => {
    const { ok, crontab, project, env } = open();
    expect(await ok("sleep", "unschedule")).toMatchObject({ removed: 1 });
    expect(readFileSync(crontab, "utf8")).toBe("0 1 * * * backup\n");
    for (const host of ["cursor", "codex"]) await ok("uninstall", host);
    expect(existsSync(join(project, ".cursor"))).toBe(false);
    expect(readFileSync(join(env.CODEX_HOME, "AGENTS.md"), "utf8")).toBe("Answer in English.\n");
  });

  it("resumes each session in its own mode", async () => {
    const { startSession } = open();
    expect(await startSession("terse", "resume")).toContain("CAVEMAN MODE ACTIVE — level: ultra");
    expect(await startSession("plain", "resume")).not.toContain("CAVEMAN MODE ACTIVE");
  });

  it("reads on from the cursor, and keeps the corrections in the bank", async () => {
    const { json, env } = open();
    const model = await startFakeModel(() => ({ text: '{"edits": [], "lessons": [], "remarks": []}' }));
    onTestFinished(model.close);
    const flags = ["--backend", "azure_openai", "--model", "fake"];
    const night = await json(["sleep", "run", ...flags], { env: compatibleServer(model) });
    expect(night, night.stderr).toMatchObject({ exitCode: 0, night: 6, n_sessions: 4 });

    rmSync(join(env.CLAUDE_CONFIG_DIR, "projects"), { recursive: true });
    await json(["sleep", "run", ...flags], { env: compatibleServer(model) });
    const { state_path } = await json(["sleep", "status"]);
    expect(textIn(dirname(state_path))).toContain("No, use pnpm here, never npm.");
  });

  it("goes on with the handoff under way, and loses no answer", async () => {
    const { json, project } = open();
    const answers = () =>
      filesIn(project)
        .filter((path) => /handoff.*[\\/]answers[\\/]/.test(path))
        .map((path) => readFileSync(path, "utf8"))
        .sort();
    const before = answers();
    expect(before).toHaveLength(2);
    const round = await json(["sleep", "run", "--backend", "handoff"]);
    expect(round, round.stderr).toMatchObject({ exitCode: 3 });
    expect(round.handoff_pending).toBeGreaterThan(0);
    expect(answers()).toEqual(before);
  });
});

describeHost("the plugins that version 0.1.0 installed", () => {
  it("are uninstalled without a trace, and the user's settings keep their bytes", async () => {
    const { run, env } = restoreReleasedPlugins(await createHostSandbox());
    const ochre = async (...args) =>
      JSON.parse(
        (await run("node", [join(BUNDLE, "ochre.mjs"), ...args, "--json"], { reject: false })).stdout,
      );
    const registered = async () => (await run("claude", ["plugin", "list", "--json"])).stdout;
    expect(await registered()).toContain("ochre@ochre");

    for (const host of ["claude-code", "opencode"])
      expect(await ochre("uninstall", host)).toMatchObject({ ok: true, changed: true, left: [] });
    expect(await registered()).not.toContain("ochre@ochre");
    expect(readFileSync(join(env.CLAUDE_CONFIG_DIR, "settings.json"), "utf8")).toBe('{ "theme": "dark" }\n');
    const left = readdirSync(env.HOME, { recursive: true });
    expect(left.filter((name) => /ochre/.test(name))).toEqual([]);
  });
});
