import { join } from "node:path";
import { createHostSandbox, describeHost, put, startClaudeTerminal } from "@ochre/testing";
import { expect, it } from "vitest";
import { withCli } from "./cli.ts";

const REMINDER = "CAVEMAN MODE ACTIVE (ultra) — short.";

function writeSession(cli, id, output_tokens, { cwd = cli.project, hoursAgo = 0 } = {}) {
  const timestamp = new Date(Date.now() - hoursAgo * 3_600_000).toISOString();
  const records = [
    { type: "user", message: { content: "hi" } },
    { type: "attachment", attachment: { type: "hook_additional_context", content: [REMINDER] } },
    { type: "assistant", message: { id, usage: { input_tokens: 5, output_tokens } } },
  ];
  return put(
    join(cli.env.CLAUDE_CONFIG_DIR, "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"), `${id}.jsonl`),
    records.map((record) => JSON.stringify({ ...record, cwd, timestamp })).join("\n"),
  );
}

it("says so when there is no history", async () => {
  const cli = withCli();
  expect(await cli.json(["stats"])).toMatchObject({ exitCode: 0, output_tokens: 0, sessions: 0 });
  expect((await cli.ochre(["stats", "--all"])).stdout).toMatch(
    /^No Claude Code usage is recorded for all projects: 0 tokens\.\n\n.*not counted yet\.\n.*real night/,
  );
});

it("chooses its scope from the flags, then the running session, then the project", async () => {
  const cli = withCli();
  const transcript = writeSession(cli, "one", 1);
  writeSession(cli, "two", 2, { hoursAgo: 30 });
  writeSession(cli, "far", 4, { cwd: join(cli.home, "other") });
  const running = { env: { CLAUDE_CODE_SESSION_ID: "two" } };
  const cases = [
    [[], {}, "project", 3],
    [[], running, "session", 2],
    [["--session", "far"], running, "session", 4],
    [["--project", cli.project], running, "project", 3],
    [["--transcript", transcript], running, "transcript", 1],
    [["--transcript", transcript, "--all"], running, "all", 7],
    [["--all", "--since", "1d"], {}, "all", 5],
    [["--all", "--since", "31H"], {}, "all", 7],
  ];
  await Promise.all(
    cases.map(async ([flags, options, kind, output_tokens]) =>
      expect(await cli.json(["stats", ...flags], options)).toMatchObject({ scope: { kind }, output_tokens }),
    ),
  );
  expect((await cli.ochre(["stats", "--since", "soon"])).exitCode).toBe(2);
});

it("prints a table, or one line that names no path", async () => {
  const cli = withCli();
  writeSession(cli, "one", 1234);
  expect((await cli.ochre(["stats", "--session", "one"])).stdout).toBe(
    `Tokens for session one (1 session)

Mode   Messages  Output  Input  Cache write  Cache read
ultra         1   1,234      5            0           0
Total         1   1,234      5            0           0

Injected   Times  Characters  Tokens (estimated from length)
reminders      1          36                             ~10
Injected text is part of the input above; later requests read it again.`,
  );
  expect((await cli.ochre(["stats", "--share"])).stdout).toBe(
    "Ochre, one project: 1,234 output tokens in 1 message (ultra 1,234).",
  );
});

const RULES = "CAVEMAN MODE ACTIVE — level: full\n\nSay less.";
const HOOK = `
const { hook_event_name: hookEventName, source, prompt = "" } = JSON.parse(require("fs").readFileSync(0));
if (source === "startup") console.log(${JSON.stringify(RULES)});
if (prompt.includes("terse"))
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: "${REMINDER}" } }));
`;

const WITH_ADVISOR = [
  { type: "message", output_tokens: 12 },
  { type: "advisor_message", model: "claude-opus-4-6", output_tokens: 3000 },
  { type: "message", output_tokens: 30 },
].map((part) => ({ ...part, input_tokens: 400, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }));

describeHost("stats in Claude Code", () => {
  it("reads what the host writes for typed prompts, commands, an advisor and forks", async () => {
    const box = await createHostSandbox(({ userText }) => ({
      text: userText.includes("Body") ? "second-answer" : "first-answer",
      usage: userText.includes("Body") ? { iterations: WITH_ADVISOR } : {},
    }));
    const hooks = [
      { hooks: [{ type: "command", command: `node ${put(join(box.home, "hook.cjs"), HOOK)}` }] },
    ];
    const settings = put(join(box.home, "hooks.json"), {
      hooks: { SessionStart: hooks, UserPromptSubmit: hooks },
    });
    put(join(box.env.CLAUDE_CONFIG_DIR, "commands", "terse.md"), "Body");
    const claude = await startClaudeTerminal(box, ["--settings", settings]);
    await claude.say("be terse", "first-answer");
    await claude.say("/terse", "second-answer");
    await claude.exit();
    await box.run("claude", ["--settings", settings, "-c", "--fork-session", "-p", RULES]);

    expect(await withCli(box).json(["stats"])).toMatchObject({
      sessions: 2,
      output_tokens: 3126,
      by_mode: { ultra: { output_tokens: 3084 }, off: { output_tokens: 42 } },
      injected: {
        rules: { count: 1, characters: RULES.length },
        reminders: { count: 2, characters: 2 * REMINDER.length },
      },
    });
  });
});
