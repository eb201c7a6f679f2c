import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { renderReminder, renderRules } from "@ochre/caveman-rules";
import { findProject, projectStateFolder } from "@ochre/session-state";
import { bundleApp, createSandbox, put, REPOSITORY } from "@ochre/testing";
import { learningsInForce, readDiagnostics } from "@ochre/turn-policy";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";

let bundle: string;
let plugin: string;
let box: ReturnType<typeof createSandbox>;
beforeAll(async () => {
  bundle = await bundleApp("claude-code", join(createSandbox().root, "bundle"));
});
beforeEach(() => {
  box = createSandbox();
  plugin = bundle;
});

/** Runs a hook whose stdin is never closed, and insists on a clean exit. */
async function runHook(name, ...pieces) {
  const child = spawn(process.execPath, [join(plugin, `${name}.cjs`)], { env: box.env, timeout: 20_000 });
  child.stdin.on("error", () => {});
  const ended = Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, "exit")]);
  for (const [index, piece] of pieces.entries()) {
    if (index > 0) await sleep(200);
    child.stdin.write(piece);
  }
  const [stdout, stderr, [code]] = await ended;
  expect([code, stderr.join("")]).toEqual([0, ""]);
  return stdout.length ? JSON.parse(Buffer.concat(stdout)) : undefined;
}

const payload = (fields) => JSON.stringify({ session_id: "a", cwd: box.project, ...fields });
const contextOf = async (...args) => (await runHook(...args))?.hookSpecificOutput?.additionalContext;
const instruction = () => learningsInForce({ env: box.env }, { cwd: box.project });
const lastFailure = () => readDiagnostics({ name: "claude-code", env: box.env }).lastFailure?.message;

it("answers without waiting for stdin to close, and without a SKILL.md", async () => {
  expect(await runHook("session-start", payload({ source: "startup" }))).toEqual({
    hookSpecificOutput: {
      hookEventName: "SessionStart",
      additionalContext: `${renderRules("full")}\n\n${instruction()}`,
    },
    systemMessage: expect.stringContaining("status line"),
  });
});

it("answers /caveman-stats with one line when the plugin has lost its command", async () => {
  expect(await runHook("prompt", payload({ prompt: "/caveman-stats" }))).toEqual({
    decision: "block",
    reason: "The plugin is damaged, so ochre stats cannot run. Reinstall it.",
  });
});

it("waits for input that comes late and splits a character", async () => {
  const bytes = Buffer.from(`\uFEFF${payload({ note: '}"\\', prompt: "/caveman lite 好" })}`);
  expect(await contextOf("prompt", "", bytes.subarray(0, -3), bytes.subarray(-3))).toBe(renderRules("lite"));
});

it("takes a 10 MB paste", async () => {
  await runHook("session-start", payload({ source: "startup" }));
  const prompt = '{"log": "}"}\n'.repeat(800_000);
  expect(await contextOf("prompt", payload({ prompt }))).toBe(renderReminder("full"));
});

it.each([
  ["half a payload", '{"prompt": "private', "stopped before"],
  ["garbage", "{private}", "not a JSON object"],
])("gives up on %s, and records that without the text", async (_name, input, cause) => {
  expect(await runHook("prompt", input)).toBeUndefined();
  expect(lastFailure()).toContain(cause);
  expect(lastFailure()).not.toContain("private");
});

it("takes fields of the wrong type as absent", async () => {
  expect(await runHook("prompt", '{"session_id": 1, "cwd": [], "prompt": {}}')).toBeUndefined();
  expect(lastFailure()).toBeUndefined();
});

it("works where nothing can be written", async () => {
  const file = put(join(box.root, "file"), "");
  Object.assign(box.env, { CLAUDE_CONFIG_DIR: file, XDG_STATE_HOME: file });
  expect(await contextOf("prompt", payload({ prompt: "/caveman ultra" }))).toBe(renderRules("ultra"));
});

it("finds a fork's parent by the time of its last reply, unless two conversations fit", async () => {
  const reply = async (id, level, secondsAgo) => {
    await runHook("prompt", payload({ session_id: id, prompt: `/caveman ${level}` }));
    const timestamp = new Date(Date.now() - secondsAgo * 1000);
    put(join(box.root, `${id}.jsonl`), `${JSON.stringify({ type: "assistant", timestamp })}\n`);
  };
  const fork = async () => {
    const transcript_path = join(box.root, "a.jsonl");
    await runHook(
      "session-start",
      payload({ source: "fork", transcript_path, seconds_since_last_response: 60 }),
    );
    return readFileSync(join(box.env.CLAUDE_CONFIG_DIR, ".caveman-sessions", "a.mode"), "utf8");
  };
  await reply("newer", "ultra", 10);
  await reply("parent", "off", 60);
  expect(await fork()).toBe("off");
  await reply("parent", "off", 59);
  await reply("other", "lite", 60);
  expect(await fork()).toBe("full");
  cpSync(join(box.root, "other.jsonl"), join(box.root, "parent.jsonl"));
  await runHook("prompt", payload({ session_id: "parent", prompt: "/caveman lite" }));
  expect(await fork()).toBe("lite");
});

it("recovers a lost mode from the records that the conversation descends from", async () => {
  const told = (text) => ({ attachment: { type: "hook_additional_context", content: ["Other", text] } });
  const records = [
    { uuid: "kept", parentUuid: null, ...told(renderRules("lite")) },
    { uuid: "rewound", parentUuid: "kept", ...told(renderRules("ultra")) },
    { uuid: "quoted", parentUuid: "kept", type: "user", content: renderRules("wenyan-lite") },
    { uuid: "compacted", parentUuid: null, logicalParentUuid: "quoted" },
    { uuid: "reply", parentUuid: "compacted", type: "assistant" },
    { uuid: "cancelled", parentUuid: "reply", ...told(renderRules("wenyan-ultra")) },
  ];
  const lines = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const transcript_path = put(join(box.root, "a.jsonl"), `${lines}{"type":"assis`);
  expect(await contextOf("session-start", payload({ source: "compact", transcript_path }))).toContain(
    renderRules("lite"),
  );
});

it.each(["prompt", "session-start"])("keeps slow modules out of the %s hook", (name) => {
  const required = readFileSync(join(bundle, `${name}.cjs`), "utf8").matchAll(
    /require\("(?:node:)?([^"]+)"\)/g,
  );
  const modules = new Set([...required].map((match) => match[1]));
  expect([...modules].sort()).toEqual(["fs", "path"]);
});

const failure = (more) =>
  payload({ tool_name: "Read", tool_input: { file_path: "a" }, error: "File does not exist.", ...more });

it("notices a failed tool, but not an interrupted one", async () => {
  expect(await runHook("tool-failure", failure({ is_interrupt: true }))).toBeUndefined();
  expect(await contextOf("tool-failure", failure())).toMatch(/^Ochre: /);
});

it.each(["Bash", "PowerShell"])("takes a failure of %s as that of a command", async (tool_name) => {
  const fields = {
    tool_name,
    tool_input: { command: "pnpm migrate" },
    error: "Exit code 1\nno such table: users",
  };
  expect(await contextOf("tool-failure", failure(fields))).toMatch(/^Ochre: /);
  const folder = projectStateFolder(box.env, findProject(box.env, box.project));
  const signal = readdirSync(folder, { recursive: true }).find((name) => /signal-\w+\.json$/.test(name));
  expect(JSON.parse(readFileSync(join(folder, signal), "utf8")).signal.command).toBe("pnpm migrate");
});

it("approves no recording outside the sandbox, or in plan mode", async () => {
  const call = (input, more) =>
    runHook(
      "tool-approval",
      payload({ tool_name: "Bash", tool_input: { command: "ochre learn add", ...input }, ...more }),
    );
  expect((await call()).hookSpecificOutput.permissionDecision).toBe("allow");
  expect(await call({ dangerouslyDisableSandbox: true })).toBeUndefined();
  expect(await call({}, { permission_mode: "plan" })).toBeUndefined();
});

// One import of the rule book or of a parser would make a script several times this size, and as much slower.
it.each([
  ["session-start", 32],
  ["rules-page", 16],
  ["prompt", 64],
  ["tool-guard", 16],
  ["tool-done", 16],
  ["tool-result", 16],
])("keeps the script of %s under %i KB", (name, kilobytes) => {
  expect(readFileSync(join(bundle, `${name}.cjs`)).length).toBeLessThan(kilobytes * 1024);
});

describe.each([
  ["missing", (path) => rmSync(path)],
  ["cut short", (path) => put(path, readFileSync(path).subarray(0, 999))],
  ["empty", (path) => put(path, "")],
])("with every late bundle %s", (_name, damage) => {
  it("the usual start and prompt notice nothing, and no reminder undoes a spoken stop", async () => {
    const start = () => runHook("session-start", payload({ source: "startup" }));
    const say = (prompt) => runHook("prompt", payload({ prompt }));
    const damaged = { systemMessage: expect.stringContaining("damaged") };
    plugin = join(box.root, "plugin");
    cpSync(bundle, plugin, { recursive: true });
    cpSync(join(REPOSITORY, "apps/claude-code/skills"), join(box.root, "skills"), { recursive: true });
    // The day's first start in a folder works out its briefing, which takes a late bundle.
    await start();
    for (const name of readdirSync(plugin)) if (name.startsWith("late-")) damage(join(plugin, name));

    expect((await start()).hookSpecificOutput.additionalContext).toContain(instruction());
    expect(await say("No, use pnpm, not npm.")).toEqual(damaged);
    for (const prompt of ["Can you add a test? It should not need the network.", "帮我看一下测试为什么失败"])
      expect((await say(prompt)).hookSpecificOutput.additionalContext).toBe(renderReminder("full"));
    expect(await say("stop caveman")).toEqual(damaged);
    expect(await say("hello")).toBeUndefined();
    put(join(box.project, "CLAUDE.md"), "# Shop\n");
    expect(await start()).toEqual(damaged);
  });
});
