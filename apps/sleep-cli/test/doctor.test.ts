import { readdirSync } from "node:fs";
import { join } from "node:path";
import { put } from "@ochre/testing";
import { recordFailure } from "@ochre/turn-policy";
import { expect, it } from "vitest";
import { withCli } from "./cli.ts";

it("finds no problem on a fresh machine, and writes nothing", async () => {
  const box = withCli();
  const before = readdirSync(box.root, { recursive: true });
  const { stdout, exitCode } = await box.ochre(["doctor"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/full \(built-in\).*No problems found/s)]);
  expect(readdirSync(box.root, { recursive: true })).toEqual(before);
});

it("shows what is installed, configured and scheduled", async () => {
  const box = withCli();
  await box.ochre(["install", "cursor"]);
  await box.ochre(["sleep", "schedule", "--hour", "4", "--minute", "5"]);
  const file = put(join(box.project, ".caveman.json"), { defaultMode: "ultra" });
  expect(await box.json(["doctor"], { env: { OCHRE_LEARNINGS: "off" } })).toMatchObject({
    hosts: { cursor: { installed: true, details: ["level full"] }, cline: { installed: false } },
    default_mode: { mode: "ultra", file },
    learnings: { enabled: false },
    schedule: { description: "daily at 04:05" },
    problems: [],
  });
});

it("reports each broken file once with a fix, and still shows the rest", async () => {
  const box = withCli();
  await box.ochre(["install", "cursor"]);
  const broken = [
    put(join(box.env.CLAUDE_CONFIG_DIR, "settings.json"), "{"),
    put(join(box.project, "GEMINI.md"), "<!-- caveman-end -->\n"),
    put(join(box.project, ".caveman.json"), "{"),
    put(join(box.project, ".ochre.json"), "{"),
    box.configure("{"),
  ];
  const { problems, hosts, exitCode } = await box.json(["doctor"]);
  expect(problems).toEqual(
    broken.map((path) => ({ problem: expect.stringContaining(path), fix: expect.any(String) })),
  );
  expect([hosts.cursor.installed, exitCode]).toEqual([true, 1]);
});

it("reports a failed hook, a backend that is not ready and a failed night", async () => {
  const box = withCli();
  recordFailure({ name: "opencode", env: box.env }, "prompt", new Error("The disk is full."));
  box.configure({ backend: "claude", claude_path: join(box.root, "no-claude") });
  await box.ochre(["sleep", "run", "--tasks-file", box.writeTasks()]);
  expect((await box.json(["doctor"])).problems.map(({ problem }) => problem)).toEqual([
    expect.stringContaining("The disk is full."),
    expect.stringContaining("no-claude"),
  ]);

  box.configure({});
  await box.ochre(["sleep", "run"]);
  expect((await box.json(["doctor"])).problems.at(-1)).toEqual({
    problem: expect.stringMatching(/^The last night failed: claude: .*no-claude/),
    fix: "Correct that, then: ochre sleep run --backend claude",
  });
  await box.ochre(["sleep", "run", "--backend", "handoff"]);
  expect((await box.ochre(["doctor"])).stdout).toContain("and a later one ran");
});

it("finds Caveman's plugins and hooks, unless they are switched off", async () => {
  const box = withCli();
  const settings = join(box.env.CLAUDE_CONFIG_DIR, "settings.json");
  put(settings, { enabledPlugins: { "caveman@caveman": false } });
  expect((await box.json(["doctor"])).problems).toEqual([]);
  const hooks = {
    SessionStart: [{ hooks: [{ type: "command", command: "node hooks/caveman-activate.js" }] }],
  };
  put(settings, { enabledPlugins: { "caveman@caveman": true }, hooks });
  put(join(box.env.XDG_CONFIG_HOME, "opencode", "opencode.json"), {
    plugin: ["./plugins/caveman/plugin.js"],
  });
  expect((await box.json(["doctor"])).problems.map(({ fix }) => fix)).toEqual([
    expect.stringContaining("caveman-activate"),
    "claude plugin disable caveman@caveman",
    expect.stringContaining("opencode.json"),
  ]);
});

it("finds Caveman's standing rules, Codex hooks and Gemini extension, and not Ochre's own block", async () => {
  const box = withCli();
  put(join(box.project, ".gemini", "settings.json"), { context: { fileName: "AGENTS.md" } });
  await box.ochre(["install", "gemini"]);
  expect((await box.json(["doctor"])).problems).toEqual([]);
  const block = "<!-- caveman-begin -->\nUgh.\n<!-- caveman-end -->\n";
  const rules = put(join(box.env.XDG_CONFIG_HOME, "opencode", "AGENTS.md"), block);
  const hooks = put(join(box.project, ".codex", "hooks.json"), {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "echo CAVEMAN MODE" }] }] },
  });
  put(join(box.home, ".gemini", "extensions", "caveman", "gemini-extension.json"), { name: "caveman" });
  expect((await box.json(["doctor"])).problems.map(({ problem }) => problem)).toEqual(
    [rules, hooks, "Gemini extension"].map((words) => expect.stringContaining(words)),
  );
});
