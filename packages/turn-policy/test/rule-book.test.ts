import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { addLesson } from "@ochre/learnings-store";
import { changeRules, keptPagesFolder } from "@ochre/rulebook";
import { setMorningNotice } from "@ochre/session-state";
import { createSandbox, put } from "@ochre/testing";
import { onCompaction, onPrompt, onSessionStart, quickPrompt, quickSessionStart } from "@ochre/turn-policy";
import { expect, test } from "vitest";

const RULE = "Deploy only from main.";

function setUp(fields = {}) {
  const { project, env } = createSandbox();
  const host = { name: "claude-code", env, stateFolder: env.CLAUDE_CONFIG_DIR, ...fields };
  const session = { id: "a", cwd: project };
  return {
    project,
    host,
    session,
    change: (operate) => changeRules({ project, env }, operate),
    start: (more = {}) => onSessionStart(host, { session: { ...session, ...more }, source: "startup" }),
  };
}

test("a wiped rule is delivered, and the first person to start a session is told", async () => {
  const { project, host, session, change, start } = setUp();
  const file = put(join(project, "CLAUDE.md"), "# Shop\n");
  await change((book) => book.add({ text: RULE }));
  expect(start().context).not.toContain(RULE);
  put(file, "# Generated\n");
  const starts = [start({ headless: true }), start(), start(), onCompaction(host, { session })];
  expect(starts.map(({ context }) => context.split(RULE).length - 1)).toEqual([1, 1, 1, 1]);
  expect(starts.map(({ notice = "" }) => notice.includes(file))).toEqual([false, true, false, false]);
});

test("another host says which files it loads", async () => {
  const { project, host, change, start } = setUp({ name: "other" });
  await change((book) => book.add({ text: RULE, file: join(project, "TOOLS.md") }));
  expect(start().context).toContain(RULE);
  host.loadedFiles = () => ["TOOLS.md"];
  expect(start().context).not.toContain(RULE);
});

test("at a host's limit the notes give way, and no rule does", async () => {
  const { project, host, change, start } = setUp();
  await change((book) => book.add({ text: RULE, scope: "personal" }));
  await addLesson({ type: "learning", summary: "Logs rotate daily." }, { project });
  const whole = start().context;
  host.contextLimit = whole.length - 1;
  expect(start().context).toBe(whole.replace("\n- Logs rotate daily.", ""));
  expect(whole).toContain(RULE);
});

test("a lesson whose rule was rejected leaves the notes", async () => {
  const { project, change, start } = setUp();
  await addLesson({ type: "learning", summary: RULE }, { project });
  expect(start().context).toContain(RULE);
  await change((book) => book.reject(book.propose({ text: "deploy only from main" }).id));
  expect(start().context).not.toContain(RULE);
});

test("a kept answer gives way to any change of the files behind it", async () => {
  const { project, host, change, start } = setUp();
  const settled = async () => {
    await setTimeout(40);
    start();
    expect(readdirSync(keptPagesFolder(host.env))).toHaveLength(1);
    return start().context.includes(RULE);
  };
  put(join(project, "AGENTS.md"), `<!-- OCHRE:PROMOTED START -->\n- ${RULE}\n<!-- OCHRE:PROMOTED END -->\n`);
  expect(await settled()).toBe(false);
  put(join(project, "CLAUDE.local.md"), "It hides AGENTS.md.\n");
  expect(await settled()).toBe(true);
  const own = put(join(host.env.CLAUDE_CONFIG_DIR, "rules", "team", "deploy.md"), `${RULE}\n`);
  expect(await settled()).toBe(false);
  put(own, "Something else.\n");
  expect(await settled()).toBe(true);
  await change((book) => book.remove(book.find(RULE).id));
  expect(await settled()).toBe(false);
});

test("a loss that a session has seen is not taken for a deletion when the file is edited later", async () => {
  const { project, change, start } = setUp();
  await change((book) => book.add({ text: RULE, file: join(project, "CLAUDE.md") }));
  put(join(project, "CLAUDE.md"), "# Generated\n");
  start();
  put(
    join(project, "CLAUDE.md"),
    "<!-- SKILLOPT-SLEEP:LEARNED START -->\n- Mine.\n<!-- SKILLOPT-SLEEP:LEARNED END -->\n",
  );
  expect(start().context).toContain(RULE);
});

test("a quick start says what a full one would, and gives way to whatever may change that", async () => {
  const { project, host, session, change, start } = setUp();
  const quick = (fields = {}) => quickSessionStart(host, { session, source: "startup", ...fields });
  const block = `<!-- OCHRE:PROMOTED START -->\n- ${RULE}\n<!-- OCHRE:PROMOTED END -->\n`;
  const changes = [
    [() => put(join(project, "CLAUDE.md"), "# Shop\n"), "level: full"],
    [() => put(join(project, "AGENTS.md"), "@docs/agents.md\n"), "level: full"],
    [() => put(join(project, "docs", "agents.md"), block), RULE],
    [() => change((book) => book.add({ text: "Sign each tag.", scope: "personal" })), "Sign each tag."],
    [() => addLesson({ type: "learning", summary: "Logs rotate daily." }, { project }), "Logs rotate"],
    [() => addLesson({ type: "learning", summary: "Prices are in cents." }, { project }), "in cents"],
    [() => put(join(project, ".caveman.json"), { defaultMode: "lite" }), "level: lite"],
    [() => Object.assign(host.env, { CAVEMAN_DEFAULT_MODE: "ultra" }), "level: ultra"],
    [() => setMorningNotice(host.env, project, "Good morning."), "Ochre learnings"],
    [() => put(join(project, ".ochre.json"), { learnings: "off" }), RULE],
  ];
  for (const [makeChange, expected] of changes) {
    await makeChange();
    expect(quick(), expected).toBeUndefined();
    await setTimeout(40);
    const { context } = start();
    expect(context).toContain(expected);
    expect(quick()).toEqual({ context });
  }
  expect(quick().context).not.toContain("Ochre learnings");
  const resumed = { session, source: "resume", keepsContext: true };
  expect(quick(resumed)).toEqual(onSessionStart(host, resumed));
});

test("a quick prompt says what a full one would, and leaves it all that needs more than a reminder", () => {
  const { host, session, start } = setUp();
  start();
  for (const text of [
    "Add a test.",
    "/review the parser",
    "帮我修好测试",
    "Remove it and run the tests again.",
  ])
    expect(quickPrompt(host, { session, text })).toEqual(onPrompt(host, { session, text }));
  for (const text of ["/guards pause", "/caveman-stats", "be brief", "No, use pnpm.", "Remember: tabs."])
    expect(quickPrompt(host, { session, text }), text).toBeUndefined();
  const text = "Go on.";
  expect(quickPrompt(host, { session, text, followsInterruption: true })).toBeUndefined();
  expect(quickPrompt(host, { session, text, rejections: ["Not that file."] })).toBeUndefined();
  onPrompt(host, { session, text: "/caveman-commit" });
  expect(quickPrompt(host, { session, text })).toBeUndefined();
});
