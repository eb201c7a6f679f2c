import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { addLesson, listEntries, resolveEntry } from "@ochre/learnings-store";
import { readInbox } from "@ochre/learnings-store/inbox";
import { projectStateFolder, setMorningNotice } from "@ochre/session-state";
import { createSandbox, put } from "@ochre/testing";
import {
  type Host,
  learningsInForce,
  needsNoApproval,
  onCommandResult,
  onCompaction,
  onPrompt,
  onRecorded,
  onSessionStart,
  onToolDone,
  onToolFailure,
  readDiagnostics,
} from "@ochre/turn-policy";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { beforeEach, describe, expect, it } from "vitest";

const CORRECTION = "No, use pnpm, not npm.";
const FAILURE = { tool: "Bash", command: "npm test", output: "Exit code 1\nError: no such table: users" };
const FIX = "Run the migrations first.";

let host: Host;
let env: Record<string, string>;
let project: string;
beforeEach(() => {
  ({ env, project } = createSandbox());
  host = { name: "test", env, stateFolder: env.CLAUDE_CONFIG_DIR };
  env.CAVEMAN_DEFAULT_MODE = "off";
});

const session = (id = "a") => ({ id, cwd: project });
const start = (more = {}) => onSessionStart(host, { session: session(), source: "startup", ...more });
const say = (text) => onPrompt(host, { session: session(), text });
const fail = (id = "a", more = {}) => onToolFailure(host, { session: session(id), ...FAILURE, ...more });
const inbox = () => readInbox(projectStateFolder(env, project), new Date());
const record = (lesson) =>
  addLesson(lesson, { project, session: "a", stateFolder: projectStateFolder(env, project) });
async function recordFailure(fix) {
  const { id } = await record({
    type: "error",
    summary: "No tables",
    command: "npm test",
    error: FAILURE.output,
  });
  if (fix) await resolveEntry({ project, env, id, fix });
  return { id };
}

describe("a failure that a pipe hides", () => {
  const PROGRESS = "Running the checkout suite against the staging database";
  const finish = (command, output) => onCommandResult(host, { session: session("b"), command, output });
  const failed = `${PROGRESS}\nError: no such table: users`;
  beforeEach(() =>
    record({ type: "error", summary: "No tables", command: "npm test", error: failed, fix: FIX }),
  );

  it("brings its fix and writes nothing, unless learnings are off", () => {
    const errors = () => readFileSync(join(project, ".learnings", "ERRORS.md"), "utf8");
    const before = errors();
    expect(finish("cd api && npm test 2>&1 | tail -20", failed).context).toContain(FIX);
    expect([errors(), inbox()]).toEqual([before, []]);
    env.OCHRE_LEARNINGS = "off";
    expect(finish("npm test 2>&1 | tail", failed)).toEqual({});
  });

  it.each([
    ["npm test 2>&1 | tail", `${PROGRESS}\n0 errors`],
    ["npm test 2>&1 | tail", `✓ reports Error: no such table: users\n${PROGRESS}`],
    ["npm test 2>&1 | tail", "Error: no such table: orders"],
    ["git log | head", failed],
    ["ochre learn search users 2>&1 | head", failed],
  ])("is not seen in %s with %j", (command, output) => expect(finish(command, output)).toEqual({}));
});

describe("the standing instruction", () => {
  it("costs at most 150 tokens, and comes whether or not terse mode is on", () => {
    const { context } = start();
    expect(context).toMatch(/^Ochre learnings: .*ochre learn add/);
    expect(countTokens(context)).toBeLessThanOrEqual(150);
    env.CAVEMAN_DEFAULT_MODE = "full";
    expect(start().context).toMatch(/^CAVEMAN MODE ACTIVE.*\n\nOchre learnings: /s);
  });

  it("comes with the notes, again after compaction, and not twice on a resume or fork", async () => {
    await record({ type: "learning", summary: "Deploy only from main." });
    const { context } = start();
    expect(context).toMatch(/\nOchre notes.*Deploy only from main/s);
    expect(onCompaction(host, { session: session() })).toEqual({ context });
    expect(start({ source: "resume", keepsContext: true })).toEqual({});
    expect(start({ source: "fork", parentId: "a", keepsContext: true })).toEqual({});
    put(join(project, ".ochre.json"), { notesTokens: 0 });
    expect(start().context).not.toContain("Deploy");
  });

  it("is left to a host that sends it with each request, in that host's terms", () => {
    Object.assign(host, { rulesPerRequest: true, recordWith: "the note tool" });
    expect([start(), onCompaction(host, { session: session() })]).toEqual([{}, {}]);
    expect(learningsInForce(host, session())).toContain("record it with the note tool");
  });
});

describe("the notes", () => {
  const kept = () => join(projectStateFolder(env, project), "notes-test.json");
  beforeEach(() => record({ type: "learning", summary: "Deploy only from main." }));

  it("follow every change to the store", () => {
    const store = join(project, ".learnings");
    expect(start().context).toContain("Deploy only from main.");
    const file = join(store, "LEARNINGS.md");
    put(file, readFileSync(file, "utf8").replace("only from main", "only from trunk"));
    expect(start().context).toContain("Deploy only from trunk.");
    renameSync(file, join(project, "old.md"));
    expect(start().context).not.toContain("Ochre notes");
  });

  it("are kept privately while nothing changes, and made again if that copy is damaged", () => {
    const { context } = start();
    expect(statSync(kept()).mode & 0o777).toBe(0o600);
    put(kept(), readFileSync(kept(), "utf8").replace("Deploy", "Kept"));
    expect(start().context).toContain("Kept only from main.");
    put(kept(), "{");
    expect(start().context).toBe(context);
  });
});

it("does nothing when switched off, while terse mode goes on", async () => {
  await recordFailure(FIX);
  Object.assign(env, { OCHRE_LEARNINGS: "off", CAVEMAN_DEFAULT_MODE: "lite" });
  for (const { context } of [start(), say(CORRECTION)]) expect(context).toMatch(/^CAVEMAN(?!.*Ochre)/s);
  expect([await fail(), learningsInForce(host, session()), inbox()]).toEqual([{}, undefined, []]);
  expect(needsNoApproval(host, { session: session(), command: "ochre learn list" })).toBe(false);
});

it.each([
  ["a prompt", () => say("Go on.")],
  ["an edit", () => onToolDone(host, { session: session(), call: { tool: "Edit", input: {} } })],
])("keeps an entry that was typed into a worktree, once %s follows", (_, event) => {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (line) =>
    execFileSync("git", [...identity, ...line.split(" ")], { cwd: project, env, stdio: "pipe" });
  for (const line of ["init", "commit --allow-empty -m start", "worktree add ../linked"]) git(line);
  put(join(project, "../linked/.learnings/ERRORS.md"), "## [ERR-20260601-001] The export drops a row\n");
  event();
  git("worktree remove --force ../linked");
  expect(listEntries({ project, env }).entries).toMatchObject([{ id: "ERR-20260601-001" }]);
});

it("tells the user alone of a broken config", () => {
  const file = put(join(project, ".ochre.json"), "{");
  expect(start()).toEqual({ notice: `Ochre: ${file} is not valid JSON, so learnings are off.` });
});

describe("a prompt", () => {
  it("that corrects or wishes reaches the inbox, with one line the first time", () => {
    expect(say(CORRECTION).context).toMatch(/^Ochre: .*correction.*$/);
    expect(say(CORRECTION)).toEqual({});
    expect(say("要是你能记住上次的对话就好了").context).toMatch(/^Ochre: .*wish.*$/);
    expect(inbox().map(({ kind }) => kind)).toEqual(["correction", "feature_request"]);
  });

  it.each([
    "Can you fix the test?",
    "Stop talking like a caveman.",
    `<task-notification>done</task-notification>\n${CORRECTION}`,
    `${CORRECTION}\n<scheduled-task>nightly</scheduled-task>`,
  ])("is no signal: %s", (text) => {
    expect(say(text).context ?? "").not.toContain("Ochre");
    expect(inbox()).toEqual([]);
  });
});

describe("a failure", () => {
  it("that is new gets one line a session, and writes nothing into the project", async () => {
    const before = readdirSync(project);
    expect((await fail()).context).toMatch(/^Ochre: .*failure.*$/);
    expect(await fail()).toEqual({});
    expect(await fail("b", { bySubagent: true })).toEqual({});
    expect(await fail("c", { command: "ochre learn add" })).toEqual({});
    expect(inbox().map(({ session_id }) => session_id)).toEqual(["a", "b"]);
    expect(readdirSync(project)).toEqual(before);
  });

  it("that is recorded brings its fix every time, and its third session promotes it", async () => {
    await recordFailure(FIX);
    for (const more of [{ bySubagent: true }, {}, {}, { session: { cwd: project } }])
      expect(await fail("b", more)).toEqual({ context: expect.stringContaining(FIX) });
    expect((await fail("c")).notice).toMatch(
      /^Ochre: .*TOOLS\.md.* If you use Codex .* misses .* If you use Copilot .* misses /,
    );
    expect((await fail("d")).notice).toBeUndefined();
    expect(readFileSync(join(project, "TOOLS.md"), "utf8")).toContain(FIX);

    renameSync(join(project, ".learnings"), join(project, "unshared"));
    expect(start().context).toContain(FIX);
    host.loadedFiles = () => ["TOOLS.md"];
    expect(start().context).not.toContain(FIX);
  });

  it("is not promoted by a subagent or a headless run, but by the next session that the user sees", async () => {
    const { id } = await recordFailure(FIX);
    await fail("b");
    const { notice } = await fail("c", { bySubagent: true });
    const headless = { ...session("d"), headless: true };
    await fail("d", { session: headless });
    for (const more of [{ session: headless }, { session: session(), bySubagent: true }])
      expect(await onRecorded(host, { output: notice, ...more })).toEqual({});
    expect([notice, existsSync(join(project, "TOOLS.md"))]).toEqual([
      expect.stringContaining("ochre review"),
      false,
    ]);
    expect((await onRecorded(host, { session: session(), output: notice })).notice).toContain(
      `Promoted ${id}`,
    );
  });

  it("is not promoted when the user's learned skill already gives its fix", async () => {
    put(
      join(env.CLAUDE_CONFIG_DIR, "skills", "my-habits", "SKILL.md"),
      `<!-- SKILLOPT-SLEEP:LEARNED START -->\n- When \`npm test\` fails: ${FIX}\n<!-- SKILLOPT-SLEEP:LEARNED END -->\n`,
    );
    await recordFailure(FIX);
    for (const id of ["b", "c"]) await fail(id);
    expect(listEntries(project).entries[0].count).toBe(3);
    expect(existsSync(join(project, "TOOLS.md"))).toBe(false);
  });

  it("that is recorded without a fix is counted, and names its entry", async () => {
    const { id } = await recordFailure(undefined);
    expect((await fail("b")).context).toContain(id);
    expect(listEntries(project).entries[0].count).toBe(2);
  });

  it("brings its fix though the inbox cannot be written", async () => {
    await recordFailure(FIX);
    const folder = projectStateFolder(env, project);
    renameSync(folder, `${folder}.old`);
    put(folder, "");
    expect((await fail("b")).context).toContain(FIX);
    expect(readDiagnostics(host).lastFailure.event).toBe("tool_failure");
  });
});

describe("approval", () => {
  const isApproved = (command, readOnly = false) =>
    needsNoApproval(host, { session: session(), command, readOnly });

  it.each([
    "ochre learn list --json",
    "ochre learn search 用户身份\n",
    `ochre learn add --type=error --scope global \\\n  --summary 'It'\\''s $HOME; a && b' --error "say \\"hi\\" to \\$USER\nnow"`,
  ])("is not needed for %s", (command) => expect(isApproved(command)).toBe(true));

  it.each([
    ...["; ls", " && ls", " | cat", " > out", " &", "\nls", " $(ls)", ' "`ls`"', ' "$HOME"', " *", " 'open"],
    ...[" --project ..", " '--project=..'", ' --pro"ject" ..', " --pro\\\nject ..", " --session other", "s"],
  ])("is needed when a list is followed by %j", (rest) => {
    expect(isApproved(`ochre learn list${rest}`)).toBe(false);
  });

  it("is needed for other actions, and for recording while the host only plans", () => {
    const others = [
      "learn promote X",
      "learn demote X",
      "learn extract X",
      "learn edit X",
      "learn delete X",
      "learn allow X",
      "sleep run",
    ];
    expect(others.filter((words) => isApproved(`ochre ${words}`))).toEqual([]);
    expect(isApproved("HOME=.. ochre learn list")).toBe(false);
    expect([isApproved("ochre learn add", true), isApproved("ochre learn list", true)]).toEqual([
      false,
      true,
    ]);
  });

  it.skipIf(process.platform === "win32")("is waived only where a shell runs ochre alone", () => {
    const pieces = [..."'\"\\ \n;a#", " 'a' ", ' "a" ', "$X", "`other`", "other", "--project"];
    const tails = fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), {
      seed: 1,
      numRuns: 2000,
    });
    const approved = new Set(
      tails.map((tail) => `ochre learn list ${tail.join("")}`).filter((one) => isApproved(one)),
    );
    expect(approved.size).toBeGreaterThan(30);
    const stubs = 'X=expanded; other() { echo expanded; }; ochre() { printf "<%s>" ran "$@"; }';
    for (const command of approved) {
      const printed = execFileSync("sh", ["-ec", `${stubs}\n${command}`], { cwd: project, encoding: "utf8" });
      expect(printed).toMatch(/^<ran>(?!.*(?:expanded|<ran>|<--project))/s);
    }
  });
});

it("gives the morning notice to the first session that a person sees, and never to the model", () => {
  env.OCHRE_LEARNINGS = "off";
  setMorningNotice(env, project, "A proposal waits.");
  expect(start({ session: { ...session(), headless: true } })).toEqual({});
  expect(onCompaction(host, { session: session() })).toEqual({});
  expect([start(), start()]).toEqual([{ notice: "A proposal waits." }, {}]);
});
