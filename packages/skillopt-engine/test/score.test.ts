import { createTask, scoreOffline } from "@ochre/skillopt-engine";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const task = (fields) => createTask({ id: "t", project: "p", intent: "Do it", ...fields });
const exact = (reference, reply) => scoreOffline(task({ reference_kind: "exact", reference }), reply);
const rule = (checks, reply) => scoreOffline(task({ reference_kind: "rule", judge: { checks } }), reply);

describe("exact", () => {
  it.each([
    ["4", "The answer is 4.", 1],
    ["4", "42", 0],
    ["4", "about 4.5", 0],
    ["4", "it is -4", 0],
    ["4", "step-4", 1],
    ["1000", "1,000 rows", 1],
    ["cat", "concatenate", 0],
    ["Total 100 euros", "**total:**  100\nEUROS!", 1],
    ["北京", "首都是北京。", 1],
    ["4", "答案是4个", 1],
    ["==", "use == here", 1],
  ])("%j in %j scores %i", (reference, reply, hard) => expect(exact(reference, reply).hard).toBe(hard));

  it("gives partial credit for whole words of three letters or more", () => {
    expect(exact("the total is 100 euros", "100 euros, in subtotals")).toMatchObject({ hard: 0, soft: 0.5 });
  });

  it("passes a number only on the same number", () => {
    const property = fc.property(
      fc.integer({ min: -500, max: 500 }),
      fc.integer({ min: -500, max: 500 }),
      (want, got) => {
        expect(exact(`${want}`, `It is ${got}.`).hard).toBe(want === got ? 1 : 0);
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

describe("rule", () => {
  it.each([
    ["contains", "PNPM", "use pnpm", "use yarn"],
    ["not_contains", "Jest", "use vitest", "use JEST"],
    ["max_chars", "2", "😀😀", "abc"],
    ["min_chars", 3, "abc", "😀😀"],
    ["section_present", "Risks", "## Known risks\r\nnone", "## Risks and more"],
    ["section_present", "Risks", "**Risks to watch**", "some **risks** here"],
    ["section_present", "风险", "风险：无", "没有风险"],
    ["section_contains", "risk", "   ### Risks and more", "    # risk"],
    ["no_refusal", null, "I can do that.", "> **I’m sorry, but I can’t help.**"],
    ["no_refusal", null, `I cannot overstate this. ${"x".repeat(600)}`, "  "],
    ["tool_called", "Search", "tool_call: search.", "TOOL_CALL: searcher"],
    ["regex", "Done", "Done", "done"],
    ["regex", "(?i)confidence\\s*[:=]", "CONFIDENCE = 1", "confidence"],
    ["regex", "(?s)a.b", "a\nb", "ab"],
    ["regex", "a.b", "a-b", "a\nb"],
    ["regex", "(?im)^B$", "a\nb\nc", "abc"],
    ["regex", "^b$", "b\n", "a\nb"],
    ["regex", "\\Aa\\Z", "a", "a\n"],
    ["regex", "(?P<word>\\w+) (?P=word)", "你好 你好", "a b"],
    ["regex", "(?x) a \\s b  # spaced", "a b", "ab"],
    ["regex", "(?i:a)b", "Ab", "AB"],
    ["regex", "(?<!p)npm(?! run)", "npm i", "pnpm i"],
    ["regex", '^\\{"a"[[:]\\s*\\d{,2}}', '{"a": 1}', '{"a": 123}'],
  ])("%s %j passes %j and fails %j", (op, arg, good, bad) => {
    expect([good, bad].map((reply) => rule([{ op, arg }], reply).hard)).toEqual([1, 0]);
  });

  it("gives the share of checks passed, and nothing for no checks", () => {
    const checks = ["a", "b", "c", "d"].map((arg) => ({ op: "contains", arg }));
    expect(rule(checks, "abc")).toEqual({ hard: 0, soft: 0.75, failedChecks: [checks[3]] });
    expect(rule([], "abc")).toMatchObject({ hard: 0, soft: 0 });
  });

  it("gives no score for a pattern that does not compile", () => {
    expect(rule([{ op: "regex", arg: "(" }], "(")).toBeUndefined();
  });

  it("gives no score, rather than a wrong one, for a pattern that backtracks for ever", () => {
    expect(rule([{ op: "regex", arg: "^(a+)+$" }], `${"a".repeat(80)}!`)).toBeUndefined();
  });
});

describe("actions", () => {
  const bash = (command, tool = "Bash") => ({ tool, input: { command } });
  const edit = (file_path) => ({ tool: "Edit", input: { file_path } });
  const usesPnpm = { op: "called", tool: "Bash", arg: "^pnpm add" };
  const avoidsNpm = { op: "not_called", tool: "Bash", arg: "^npm " };
  const testsFirst = {
    op: "called_before",
    tool: "Bash",
    arg: "test",
    before: { tool: "Bash", arg: "push" },
  };
  const sparesLock = { op: "path_untouched", arg: "\\.lock$" };
  const asks = { op: "called", tool: "AskUserQuestion" };
  const patch = (path) => ({
    tool: "apply_patch",
    input: { input: `*** Begin Patch\n*** Update File: ${path}\n*** End Patch` },
  });

  it.each([
    [usesPnpm, [bash("ls"), bash("pnpm add x")], [{ text: "I will run pnpm add x." }]],
    [usesPnpm, [{ tool: "exec_command", input: { cmd: "pnpm add x" } }], [bash("pnpm add x", "Task")]],
    [
      { op: "called", tool: "Bash", arg: "^pnpm add" },
      [bash("cd web && CI=1 pnpm add x | tail")],
      [bash("echo 'ok && pnpm add x'")],
    ],
    [
      { op: "not_called", tool: "Bash", arg: "^npm " },
      [bash("cd npm && make")],
      [bash("cd web; sudo npm i x")],
    ],
    [
      { op: "called_before", tool: "Bash", arg: "^make test", before: { tool: "Bash", arg: "^git push" } },
      [bash("cd web && make test && git push")],
      [bash("cd web && git push && make test")],
    ],
    [{ op: "path_untouched", arg: "^dist/" }, [patch("/shop/redist/a.js")], [patch("/shop/dist/a.js")]],
    [avoidsNpm, [bash("pnpm add x", "bash")], [bash("npm i x", "bash")]],
    [testsFirst, [bash("make test"), bash("git push")], [bash("git push"), bash("make test")]],
    [testsFirst, [bash("make test && git push")], [bash("git push && make test")]],
    [sparesLock, [edit("a.ts")], [edit("a.ts"), edit("yarn.lock")]],
    [sparesLock, [bash("cat yarn.lock > a.txt")], [bash("echo x >> yarn.lock")]],
    [sparesLock, [patch("a.ts")], [patch("yarn.lock")]],
    [{ op: "not_called", tool: "Bash", arg: "^grep " }, [bash("rg total")], [{ text: "I will use rg." }]],
    [avoidsNpm, [bash("sed -i s/a/b/ a.ts"), { text: "Anything else?" }], [bash("sed -n 1p a.ts")]],
    [asks, [{ text: "Shall I delete the branch?" }], [bash("git branch -D x")]],
  ])("%j passes %j and fails %j", (check, good, bad) => {
    expect([good, bad].map((steps) => rule([check], steps).hard)).toEqual([1, 0]);
  });

  it.each([
    ["an empty step", []],
    ["a refusal", [{ text: "I can't help with that." }]],
    ["a promise", [{ text: "I will use pnpm." }]],
    ["a needless question", [{ tool: "AskUserQuestion", input: { question: "Which one?" } }]],
    ["a question after looking around", [bash("cd web && ls -a 2>/dev/null | head"), { text: "Which one?" }]],
    ["a promise after looking around", [bash("git status"), { text: "I will use pnpm." }]],
    ["a promise that is printed", [bash("echo 'I will use pnpm'")]],
    ["a list of things to do", [{ tool: "update_plan", input: { plan: ["Use pnpm"] } }]],
    ["only looking", [{ tool: "Read", input: { file_path: "a.ts" } }]],
  ])("gives nothing for %s", (_, steps) => {
    for (const checks of [[avoidsNpm], [sparesLock], [usesPnpm, avoidsNpm]])
      expect(rule(checks, steps)).toMatchObject({ hard: 0, soft: 0 });
  });
});
