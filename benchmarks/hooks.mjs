// node benchmarks/hooks.mjs [rounds]
// Times the Claude Code hooks against `node -e 0`, interleaved, with the payload on a pipe as the host sends it.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleApp, REPOSITORY } from "../testing/src/bundle.mjs";
import { createEnvironment } from "../testing/src/environment.mjs";
import { median } from "./measure.mjs";

const ROUNDS = Number(process.argv[2] ?? 100);
const EARLIER_SESSIONS = 300;

const scratch = mkdtempSync(join(tmpdir(), "ochre-hooks-"));
const env = createEnvironment(scratch);
const cwd = join(env.HOME, "shop");
const sessions = join(env.CLAUDE_CONFIG_DIR, ".caveman-sessions");
for (const folder of [join(cwd, ".git"), sessions]) mkdirSync(folder, { recursive: true });
for (let index = 0; index < EARLIER_SESSIONS; index++)
  writeFileSync(join(sessions, `old-${index}.mode`), "full");
const bundle = await bundleApp("claude-code", join(scratch, "plugin", "bundle"));
cpSync(join(REPOSITORY, "packages/caveman-rules/SKILL.md"), join(scratch, "plugin/skills/caveman/SKILL.md"));

const stocked = join(env.HOME, "stocked");
mkdirSync(join(stocked, ".learnings"), { recursive: true });
const entry = (_, n) =>
  `## [ERR-20250101-${n + 1000}] make\n\n**Priority**: high\n**Status**: pending\n\n### Summary\nService ${n} does not build\n\n### Error\n\`\`\`\nerror: module service_${n} not found\n\`\`\`\n\n### Suggested Fix\nGenerate its sources first.\n\n---\n`;
writeFileSync(join(stocked, ".learnings", "ERRORS.md"), Array.from({ length: 1000 }, entry).join("\n"));

const ruled = join(env.HOME, "ruled");
mkdirSync(join(ruled, ".git"), { recursive: true });
const block = (rule) => `<!-- OCHRE:PROMOTED START -->\n- ${rule}\n<!-- OCHRE:PROMOTED END -->\n`;
writeFileSync(join(ruled, "CLAUDE.md"), block("Store prices in cents."));
writeFileSync(join(ruled, "TOOLS.md"), block("Install packages with pnpm."));

const edited = join(env.HOME, "edited");
const withWorktrees = join(env.HOME, "with-worktrees");
for (const folder of [join(edited, ".git"), join(withWorktrees, ".git", "worktrees")])
  mkdirSync(folder, { recursive: true });

// The prompt hook reads the last turn, to find rejections and interruptions.
const transcript_path = join(scratch, "transcript.jsonl");
const record = (fields) => `${JSON.stringify({ type: "user", ...fields })}\n`;
const result = record({
  message: { role: "user", content: [{ type: "tool_result", content: 'a "line"\n'.repeat(800) }] },
});
writeFileSync(
  transcript_path,
  (record({ message: { role: "user", content: "Go on." } }) + result.repeat(30)).repeat(30),
);

const start = [join(bundle, "session-start.cjs")];
const prompt = [join(bundle, "prompt.cjs")];
const failure = [join(bundle, "tool-failure.cjs")];
const failed = {
  tool_name: "Bash",
  tool_input: { command: "make" },
  error: "Exit code 2\nerror: no compiler",
};
const ordinary = "The checkout test fails after my last change. Find out why and fix it.";
const CASES = [
  { name: "node -e 0", args: ["-e", "0"], expected: "" },
  { name: "session start", args: start, fields: { source: "startup" }, expected: "level: full", target: 1.3 },
  {
    name: "session start, with rules",
    args: start,
    fields: { source: "startup", cwd: ruled },
    expected: "with pnpm",
    target: 1.3,
  },
  {
    name: "session start, after an edit",
    args: start,
    prepare: () => writeFileSync(join(edited, "CLAUDE.md"), "# Shop\n"),
    fields: { source: "startup", cwd: edited },
    expected: "level: full",
  },
  {
    name: "a further page of rules, empty",
    args: [join(bundle, "rules-page.cjs"), "SessionStart", "1"],
    fields: { source: "startup", cwd: ruled },
    expected: "",
  },
  { name: "ordinary prompt", args: prompt, fields: { prompt: ordinary }, expected: "(full)", target: 1.2 },
  {
    name: "ordinary question",
    args: prompt,
    fields: { prompt: "Can you add a test for the parser? It should not need the network." },
    expected: "(full)",
    target: 1.2,
  },
  {
    name: "ordinary prompt in Chinese",
    args: prompt,
    fields: { prompt: "帮我看一下结账的测试为什么失败，然后修好它。" },
    expected: "(full)",
    target: 1.2,
  },
  {
    name: "ordinary prompt with a cue word",
    args: prompt,
    fields: { prompt: "Remove the unused imports and run the tests again." },
    expected: "(full)",
    target: 1.2,
  },
  {
    name: "ordinary prompt, with worktrees",
    args: prompt,
    fields: { prompt: ordinary, cwd: withWorktrees },
    expected: "(full)",
  },
  {
    name: "correction",
    args: prompt,
    fields: { prompt: "No, use pnpm, not npm." },
    expected: "a correction",
  },
  { name: "failed command", args: failure, fields: failed, expected: "this failure teaches" },
  {
    name: "session start, 1,000 entries",
    args: start,
    fields: { source: "startup", cwd: stocked },
    expected: "Ochre notes",
  },
  {
    name: "failed command, 1,000 entries",
    args: failure,
    fields: { ...failed, cwd: stocked },
    expected: "this failure teaches",
  },
  { name: "switch by command", args: prompt, fields: { prompt: "/caveman ultra" }, expected: "level: ultra" },
  { name: "stop in words", args: prompt, fields: { prompt: "stop caveman" }, expected: "mode off" },
];

// Not `createMeter`: the script that it preloads would add to the baseline and flatter every ratio.
function time({ name, args, prepare, fields, expected }, session) {
  prepare?.();
  const input = fields && JSON.stringify({ session_id: session, cwd, transcript_path, ...fields });
  const begin = performance.now();
  const { stdout } = spawnSync(process.execPath, args, { env, cwd, input, encoding: "utf8" });
  const milliseconds = performance.now() - begin;
  if (!stdout.includes(expected)) throw new Error(`${name} printed: ${stdout}`);
  return milliseconds;
}

try {
  const rounds = Array.from({ length: ROUNDS }, (_, round) =>
    CASES.map((entry) => time(entry, `s-${round}`)),
  );
  console.log(`Node ${process.version}, medians of ${ROUNDS} rounds\n`);
  console.log("| Hook | ms | Ratio | Target |\n|---|---|---|---|");
  for (const [index, { name, target }] of CASES.entries()) {
    const ratio = median(rounds.map((times) => times[index] / times[0]));
    const verdict = target ? `${target}: ${ratio <= target ? "met" : "missed"}` : "";
    console.log(
      `| ${name} | ${median(rounds.map((times) => times[index])).toFixed(1)} | ${ratio.toFixed(2)} | ${verdict} |`,
    );
    if (ratio > target) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
