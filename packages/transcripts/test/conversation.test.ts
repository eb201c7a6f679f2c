import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readConversation, withholdSecrets } from "@ochre/transcripts";
import { describe, expect, test } from "vitest";
import { answered, createDatabase, said } from "./database.ts";
import {
  APP,
  assistant,
  createHistory,
  fixture,
  minute,
  outlineOf,
  resultOf,
  toolUse,
  user,
} from "./history.ts";

const line = (type, payload) => ({ timestamp: minute(0), type, payload });
const typed = (message) => line("event_msg", { type: "user_message", message });

/** Each records `[tool, input, result]` calls between two prompts, as its host does. */
const RECORDERS = {
  claude: (history, calls) =>
    history.claude("a", [
      user("Begin"),
      ...calls.flatMap(([tool, input, result], at) => [
        toolUse(`c${at}`, tool, input),
        resultOf(`c${at}`, result),
      ]),
      user("End"),
    ]),
  codex: (history, calls) =>
    history.codex("a", [
      line("session_meta", { id: "a", cwd: APP }),
      typed("Begin"),
      ...calls.flatMap(([name, input, output], at) => [
        line("response_item", {
          type: "function_call",
          name,
          arguments: JSON.stringify(input),
          call_id: `c${at}`,
        }),
        line("response_item", { type: "function_call_output", call_id: `c${at}`, output }),
      ]),
      typed("End"),
    ]),
  opencode: (history, calls) =>
    history.add("a", [
      said("Begin"),
      ...calls.map(([tool, input, output]) => answered({ type: "tool", tool, state: { input, output } })),
      said("End"),
    ]),
};

/** Redaction cannot know this for a secret: only the file that holds it tells. */
const PLAIN = "mauve-heron";
const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;
const patch = (file) =>
  `*** Begin Patch\n*** Add File: ${file}\n+x ${PLAIN}\n*** Add File: b.ts\n+kept\n*** End Patch`;
const shell = (command, result = "") => ["Bash", { command }, result];
const SECRET_CALLS = [
  ["Read", { file_path: "/app/.env" }, PLAIN],
  ["read", { filePath: "C:\\app\\.ENV.production" }, PLAIN],
  ["Read", { file_path: "/home/dev/.aws/credentials" }, PLAIN],
  ["Write", { file_path: "deploy/server.key", content: PLAIN }, PLAIN],
  ["MultiEdit", { file_path: "prod.env", edits: [{ old_string: PLAIN, new_string: "x" }] }, PLAIN],
  ["apply_patch", { input: patch(".env") }, ""],
  ["mcp__files__write", { target: "config/secrets.yml", body: PLAIN }, PLAIN],
  ["Grep", { pattern: "x", glob: "**/.env*" }, PLAIN],
  [
    "Grep",
    { pattern: "x" },
    `a.ts:1:kept\napi/.env:3:x ${PLAIN}\napi/.env-4-${PLAIN}\n.env.local:x ${PLAIN}`,
  ],
  ["grep", { pattern: "x" }, `/app/.env:\n  Line 3: ${PLAIN}\n\n/app/a.ts:\n  Line 1: kept`],
  ["exec_command", { cmd: "cd api&&cat<.env" }, PLAIN],
  ["shell", { command: ["bash", "-lc", `apply_patch <<'EOF'\n${patch(".env")}\nEOF`] }, ""],
  shell("git grep -C1 x HEAD", `HEAD:.env-${PLAIN}:1\nHEAD:.env:x ${PLAIN}\nHEAD:.env-a=${PLAIN}`),
  shell("git show HEAD:.env.local", PLAIN),
  shell("diff -r old new", `diff -r old/.env new/.env\n1c1\n< ${PLAIN}\n---\n> ${PLAIN}`),
  shell("rg --json x", JSON.stringify({ data: { path: { text: "api/.env" }, lines: { text: PLAIN } } })),
  ["mcp__terminal__run", { script: "cat .env | head" }, PLAIN],
  ["mcp__editor__changes", {}, JSON.stringify({ diff: `diff --git a/.env b/.env\n+${PLAIN}` }, null, 1)],
  shell("cat ~/.ssh/id_ed25519", PLAIN),
  shell(
    "git diff",
    `diff --git a/.env b/.env\n--- a/.env\n+++ /dev/null\n-${PLAIN}\ndiff --git a/a b/a\n+kept`,
  ),
  shell("head *", `==> tls.pem <==\n${PLAIN}\n==> a <==\nkept`),
  shell('cat "$file"', `export COLOUR=${PLAIN}\r\nkept`),
  shell(`echo ${PLAIN} >> .env`),
  shell(`echo ${PLAIN} 1>.env`),
  shell(`cat > .env <<EOF\n${PLAIN}\nEOF`),
  shell(`printf '%s' ${PLAIN} | tee -a .npmrc`),
  shell(`sed -i s/a/${PLAIN}/ .env`),
  shell(`sed -e s/a/${PLAIN}/ -i .env`),
  shell(`python3 -c "open('.env','w').write('${PLAIN}')"`),
  shell(`curl -H "Authorization: Bearer ${TOKEN}" example.com`, `{"token":"${TOKEN}"}`),
  [
    "Write",
    { file_path: "a.ts", content: `${"x ".repeat(9995)}${TOKEN}` },
    `${"x ".repeat(3995)}${TOKEN} ${"y ".repeat(999)}`,
  ],
  ["mcp__db__open", { [TOKEN]: 1, nested: [{ password: "swordfish" }], note: `a\n${TOKEN}` }, TOKEN],
  shell(`${"x ".repeat(95)}${TOKEN} ${"y ".repeat(999)}`),
];
const LEAK = new RegExp(`${PLAIN}|ghp_aB|swordfish`);

describe.each(Object.keys(RECORDERS))("%s", (host) => {
  async function record(calls) {
    const history = createDatabase();
    const cacheFile = join(history.root, "cache");
    RECORDERS[host](history, calls);
    const [session] = (await history.harvest({ cacheFile })).sessions;
    const entries = await readConversation(session, {}, { resultsBefore: session.turns[1].id });
    return { session, entries, cache: readFileSync(cacheFile, "utf8") };
  }

  test("only the 40 calls before the entry have results, and a deleted transcript gives nothing", async () => {
    const numbers = Array.from({ length: 42 }, (_, at) => at);
    const { session, entries } = await record(numbers.map((at) => shell(`run ${at}`, `out ${at}`)));
    expect(outlineOf(entries)).toEqual([
      "user: Begin",
      ...numbers.map((at) => (at < 2 ? `run ${at}` : `run ${at} -> out ${at}`)),
      "user: End",
    ]);
    expect(session.turns[1].answers).toBe(entries.at(-2).id);
    expect(JSON.stringify(await readConversation(session))).not.toContain("out ");
    rmSync(session.file);
    expect(await readConversation(session)).toBeUndefined();
  });

  test("earlier results are cut shorter than the latest, and say so", async () => {
    const { entries } = await record(Array.from({ length: 7 }, () => shell("ls", "x ".repeat(9999))));
    expect(entries.slice(1, 3).map(({ result }) => result)).toEqual(
      [600, 4000].map((count) => `${"x ".repeat(count)}\n[cut]`),
    );
  });

  test("no planted secret reaches a conversation, a turn or the cache", async () => {
    let kept = 0;
    // A turn lists five calls.
    for (let start = 0; start < SECRET_CALLS.length; start += 5) {
      const calls = SECRET_CALLS.slice(start, start + 5);
      const { session, entries, cache } = await record(calls);
      expect(entries.filter((entry) => entry.tool)).toHaveLength(calls.length);
      for (const each of [...entries, session, cache]) expect(JSON.stringify(each)).not.toMatch(LEAK);
      kept += JSON.stringify(entries).match(/kept/g)?.length ?? 0;
    }
    expect(kept).toBe(6);
  });
});

test("withholding twice changes nothing, and ordinary calls stay whole", () => {
  for (const [tool, input, result] of SECRET_CALLS) {
    const once = withholdSecrets({ tool, input, result });
    expect(withholdSecrets(once)).toEqual(once);
  }
  for (const [tool, input, result] of [
    shell("grep -rn process.env src 2>&1", "src/env.ts:1:process.env.PORT"),
    shell("ls -a", ".env\n.git\n1-notes.md"),
    shell(
      "cat package.json",
      '{"scripts": {"dev": "NODE_ENV=dev node --env-file .env", "a": "dotenv -e api/.env"}}',
    ),
    ["Read", { file_path: "Makefile" }, "CC=gcc"],
    ["Write", { file_path: ".gitignore", content: ".env" }, "ok"],
  ]) {
    expect(withholdSecrets({ tool, input, result })).toEqual({ tool, input, result });
  }
  const loading = { tool: "Bash", input: { command: "set -a; source .env && PORT=1 pnpm dev 2>&1" } };
  expect(withholdSecrets(loading)).toEqual(loading);
});

test("calls whose IDs were scrubbed still get their own results", async () => {
  const history = createHistory();
  const read = (path) => ({ ...toolUse("X", "Read", { file_path: path }), uuid: path });
  const result = (path, text) => resultOf("X", text, { sourceToolAssistantUUID: path });
  history.claude("a", [
    user("Go"),
    read(".env"),
    read("a"),
    result(".env", PLAIN),
    result("a", "A"),
    user("End", { uuid: "end" }),
  ]);
  const [session] = (await history.harvest()).sessions;
  const entries = await readConversation(session, {}, { resultsBefore: "end" });
  expect(outlineOf(entries).slice(1, 3)).toEqual([".env -> [left out: may hold secrets]", "a -> A"]);
});

test("forks name their original, and share its entries' IDs", async () => {
  const history = createHistory();
  history.claude("branch", fixture("branch"));
  history.claude("main", fixture("main"));
  const [fork, original] = (await history.harvest()).sessions;
  expect([fork.family, original.family]).toEqual([original.id, undefined]);
  expect(original.model).toMatch(/^claude-/);
  const [copied, own] = await Promise.all([readConversation(fork), readConversation(original)]);
  const shared = own.findIndex(({ id }) => id === original.turns.at(-1).id) + 1;
  expect(copied.slice(0, shared)).toEqual(own.slice(0, shared));
});

test("sessions of every worktree belong to the project, and older ones are counted", async () => {
  const history = createHistory();
  const { project, root, env } = history;
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: project,
      env,
      stdio: "pipe",
    });
  const tree = join(root, "feature");
  git("init");
  git("commit", "--allow-empty", "-m", "Begin");
  git("worktree", "add", tree);
  for (const [name, cwd] of Object.entries({ main: project, tree, other: join(root, "other") })) {
    history.claude(name, [user(name, { cwd, timestamp: minute(99) }), assistant("ok")], cwd);
    const claude = history.claude(`old-${name}`, [user("Old", { cwd })], cwd);
    const codex = history.codex(name, [line("session_meta", { id: name, cwd }), typed("Old")]);
    for (const path of [claude, codex]) utimesSync(path, new Date(minute(0)), new Date(minute(0)));
  }
  for (const from of [project, tree]) {
    const { sessions, older } = await history.harvest({
      projects: [from],
      since: new Date(minute(50)),
      maxSessions: Infinity,
    });
    expect([sessions.map(({ id }) => id), older]).toEqual([["main", "tree"], 4]);
  }
});
