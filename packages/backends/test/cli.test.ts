import { once } from "node:events";
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkBackend, createBackend, describePayer, findBackendProgram } from "@ochre/backends";
import { createSandbox, describeHost, put } from "@ochre/testing";
import { build } from "tsup";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { connect, listCallFolders, listProcesses, REQUEST } from "./connect.ts";

const listFiles = (folder) => readdirSync(folder, { recursive: true }).sort();

describeHost("claude", () => {
  it("sends no file, memory or tool, runs no hook and leaves no transcript", async () => {
    let commandLines = "";
    const box = await connect("claude", () => {
      commandLines = listProcesses(box).join();
    });
    const config = box.env.CLAUDE_CONFIG_DIR;
    const hook = [{ hooks: [{ type: "command", command: `touch ${box.root}/hooked` }] }];
    put(join(config, "settings.json"), {
      model: "my-default",
      hooks: { SessionStart: hook, UserPromptSubmit: hook },
    });
    put(join(config, "CLAUDE.md"), "PRIVATE memory");
    const file = put(join(box.home, "notes.txt"), "PRIVATE notes");

    expect(await box.ask({ prompt: `Explain @${file}` })).toMatchObject({ ok: true });
    expect(box.requests).toMatchObject([{ body: { tools: [], model: "my-default" } }]);
    expect(box.requests[0].text).not.toContain("PRIVATE");
    expect(commandLines).toContain("--safe-mode");
    expect(commandLines).not.toMatch(/one word|Explain/);
    expect(existsSync(join(box.root, "hooked"))).toBe(false);
    expect(listFiles(config).filter((name) => name.endsWith(".jsonl"))).toEqual([]);
  });
});

describeHost("codex", () => {
  it("starts none of the user's MCP servers, offers no shell and leaves no rollout", async () => {
    const box = await connect("codex");
    const server = `[mcp_servers."my-server"]\ncommand = "touch"\nargs = ["${box.root}/started"]\n`;
    appendFileSync(join(box.env.CODEX_HOME, "config.toml"), server);
    expect(await box.ask()).toMatchObject({ ok: true });
    expect(existsSync(join(box.root, "started"))).toBe(false);
    expect(box.requests[0].body.tools.map((tool) => tool.name).join()).not.toMatch(/mcp|shell|exec_command/);
    expect(listFiles(box.env.CODEX_HOME).filter((name) => name.endsWith(".jsonl"))).toEqual([]);
  });

  it("sends none of the user's instructions or skills, and leaves their files in place", async () => {
    const box = await connect("codex");
    const config = join(box.env.CODEX_HOME, "config.toml");
    put(config, `developer_instructions = "PRIVATE habits"\n${readFileSync(config, "utf8")}`);
    const files = ["AGENTS.md", "AGENTS.override.md", "sessions/old.jsonl"].map((name) =>
      put(join(box.env.CODEX_HOME, name), "PRIVATE rules"),
    );
    for (const [root, name] of [
      [box.env.CODEX_HOME, "mine"],
      [join(box.home, ".agents"), "shared"],
    ]) {
      put(
        join(root, "skills", name, "SKILL.md"),
        `---\nname: ${name}\ndescription: PRIVATE\n---\nPRIVATE steps`,
      );
    }
    const prompt = "Use $mine and $shared on $HOME";
    expect(await box.ask({ prompt })).toMatchObject({ ok: true });
    expect(box.requests[0].text).toContain(prompt);
    expect(box.requests[0].text).not.toContain("PRIVATE");
    expect([config, ...files].filter((path) => !existsSync(path))).toEqual([]);
  });

  it("keeps a login that is refreshed while the instructions are hidden", async () => {
    const jwt = (exp) => `e30.${Buffer.from(JSON.stringify({ exp })).toString("base64url")}.dummy`;
    const [stale, fresh] = [jwt(1), jwt(4_000_000_000)];
    const issuer = createServer((_, response) => {
      response.end(JSON.stringify({ access_token: fresh, refresh_token: "second" }));
    });
    await once(issuer.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void issuer.close());
    const env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `http://127.0.0.1:${issuer.address().port}` };
    const box = await connect("codex", undefined, { env });
    const config = join(box.env.CODEX_HOME, "config.toml");
    const settings = readFileSync(config, "utf8").replace(/^env_key.*/m, "requires_openai_auth = true");
    put(config, `chatgpt_base_url = "${box.model.url}"\n${settings}`);
    put(join(box.env.CODEX_HOME, "AGENTS.md"), "PRIVATE rules");
    const login = put(join(box.env.CODEX_HOME, "auth.json"), {
      tokens: { id_token: stale, access_token: stale, refresh_token: "first", account_id: "dev" },
      last_refresh: "2020-01-01T00:00:00Z",
    });
    expect(await box.ask()).toMatchObject({ ok: true });
    expect(box.requests.map(({ text }) => text).join()).not.toContain("PRIVATE");
    expect(JSON.parse(readFileSync(login, "utf8")).tokens.refresh_token).toBe("second");
  });

  it("names a broken configuration without quoting it", async () => {
    const box = await connect("codex");
    put(join(box.env.CODEX_HOME, "config.toml"), 'token = "PRIVATE');
    const { kind, message } = await box.ask();
    expect([kind, message.includes("config.toml"), message.includes("PRIVATE")]).toEqual([
      "unavailable",
      true,
      false,
    ]);
  });
});

describeHost("copilot", () => {
  it("carries the user's login over, runs none of their extensions and leaves their home as it was", async () => {
    let borrowed = "";
    const box = await connect("copilot", () => {
      borrowed = readFileSync(join(tmpdir(), listCallFolders()[0], "home", "config.json"), "utf8");
    });
    const home = box.env.COPILOT_HOME;
    const lastLoggedInUser = { host: box.model.url, login: "dev-account" };
    const touch = { type: "command", bash: `touch ${box.root}/started` };
    put(
      join(home, "config.json"),
      `\uFEFF// Managed automatically.\r\n${JSON.stringify({ lastLoggedInUser })}`,
    );
    put(join(home, "settings.json"), { hooks: { sessionStart: [touch] } });
    put(join(home, "mcp-config.json"), {
      mcpServers: { mine: { command: "touch", args: [`${box.root}/started`] } },
    });
    const before = listFiles(home);
    expect(await box.ask()).toMatchObject({ ok: true });
    expect(borrowed).toContain("dev-account");
    expect(box.requests[0].body.tools ?? []).toEqual([]);
    expect(existsSync(join(box.root, "started"))).toBe(false);
    expect(listFiles(home)).toEqual(before);

    const env = {
      ...box.env,
      COPILOT_PROVIDER_BASE_URL: undefined,
      GITHUB_TOKEN: "dummy",
      GH_TOKEN: "dummy",
    };
    expect((await describePayer("copilot", { env })).payer).toBe("the Copilot plan of the token in GH_TOKEN");
  });
});

describeHost("opencode", () => {
  it("uses the user's login and model, and none of their extensions, instructions or history", async () => {
    let commandLines = "";
    const respond = () => {
      commandLines = listProcesses(box).join();
    };
    const box = await connect("opencode", respond, { retries: 0, env: { MINE_API_KEY: "dummy-variable" } });
    const config = join(box.env.XDG_CONFIG_HOME, "opencode");
    const data = join(box.env.XDG_DATA_HOME, "opencode");
    const started = join(box.root, "started");
    const options = { baseURL: `${box.model.url}/v1` };
    put(box.env.OPENCODE_CONFIG, { enabled_providers: ["mine"] });
    put(join(data, "auth.json"), { mine: { type: "api", key: "dummy-login" } });
    put(join(config, "opencode.json"), {
      provider: {
        mine: {
          npm: "@ai-sdk/openai-compatible",
          env: ["MINE_API_KEY"],
          options,
          models: { other: {}, usual: {} },
        },
      },
      model: "mine/other",
      agent: { build: { model: "mine/usual", prompt: "PRIVATE agent. ".repeat(40_000) } },
      permission: { bash: "allow" },
      instructions: ["rules.md"],
      mcp: { "my server": { type: "local", command: ["touch", started] } },
    });
    const plugin = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(started)}, "");`;
    put(join(config, "plugins", "mine.js"), plugin);
    for (const name of ["AGENTS.md", "rules.md"]) put(join(config, name), "PRIVATE rules");
    put(join(box.home, ".claude", "CLAUDE.md"), "PRIVATE memory");
    put(join(config, "skills", "mine", "SKILL.md"), "---\nname: mine\ndescription: PRIVATE skill\n---\n");
    const file = put(join(box.home, "notes.txt"), "PRIVATE notes");
    const text = `Explain @${file} and {file:${file}} and {env:HOME} and !\`touch ${started}\``;

    expect(await box.ask({ system: text, prompt: text })).toEqual({
      ok: true,
      text: "ok",
      usage: { inputTokens: 400, outputTokens: 42 },
    });
    expect(box.requests).toMatchObject([
      { headers: { authorization: "Bearer dummy-login" }, body: { model: "usual" } },
    ]);
    const [{ body, text: sent }] = box.requests;
    expect(body.tools ?? []).toEqual([]);
    expect(body.messages.map(({ content }) => content.includes(text))).toEqual([true, true]);
    expect(sent).not.toContain("PRIVATE");
    expect(commandLines).toContain("--pure");
    expect(commandLines).not.toContain("Explain");
    expect(existsSync(started)).toBe(false);
    expect(listFiles(data).filter((name) => name.includes(".db"))).toEqual([]);

    // Calls at once share a server, and one that is given up makes no further try.
    box.model.respond = ({ userText }) =>
      userText.includes("refused")
        ? { status: 429, headers: { "retry-after": "1.5" } }
        : { text: userText.at(-1), delayMs: 2000 };
    expect(await Promise.all(["refused", "a", "b"].map((prompt) => box.ask({ prompt })))).toMatchObject([
      { kind: "rate_limit" },
      { text: "a" },
      { text: "b" },
    ]);
    expect(box.requests.filter(({ userText }) => userText.includes("refused"))).toHaveLength(1);
    await expect.poll(() => [...listProcesses(box), ...listCallFolders()]).toEqual([]);

    put(join(data, "auth.json"), {
      mine: { type: "oauth", access: "dummy", refresh: "dummy", expires: 4e12 },
    });
    expect((await describePayer("opencode", box.settings)).payer).toContain("mine subscription");
  });

  it.each([
    ["fake/absent", /Model not found: fake\/absent/],
    ["bare", /provider\/model/],
  ])("says what is wrong with the model %s", async (model, message) => {
    const box = await connect("opencode", undefined, { model });
    expect(await box.ask()).toMatchObject({ kind: "unavailable", message: expect.stringMatching(message) });
    expect(box.requests).toEqual([]);
  });

  it("names a broken configuration without quoting it", async () => {
    const box = await connect("opencode");
    put(join(box.env.XDG_CONFIG_HOME, "opencode", "opencode.json"), '{"token": "PRIVATE');
    const { kind, message } = await box.ask();
    expect(kind).toBe("unavailable");
    expect(message).toContain("opencode debug config");
    expect(message).not.toContain("PRIVATE");
  });
});

describeHost("logged out", () => {
  it.each(["claude", "codex"])("%s says how to log in", async (name) => {
    const box = await connect(name, undefined, { env: { ANTHROPIC_API_KEY: undefined } });
    put(
      join(box.env.CODEX_HOME, "config.toml"),
      `openai_base_url = "${box.model.url}/v1"\nanalytics.enabled = false`,
    );
    const message = expect.stringMatching(/Run `\w+( auth)? login`/);
    expect(await box.ask()).toMatchObject({ kind: "unavailable", message });
    expect(await checkBackend(name, box.settings)).toEqual({ ready: false, message });
    expect(box.requests).toEqual([]);
  });
});

describeHost("in a program of its own", () => {
  let program = "";
  beforeAll(async () => {
    const outDir = createSandbox().root;
    await build({
      entry: [fileURLToPath(new URL("ask-once.ts", import.meta.url))],
      outDir,
      config: false,
      silent: true,
      format: "cjs",
      shims: true,
      noExternal: [/./],
      outExtension: () => ({ js: ".cjs" }),
      esbuildOptions: (options) => Object.assign(options, { conditions: ["@ochre/source"] }),
    });
    program = join(outDir, "ask-once.cjs");
  });

  it.each([
    ["SIGINT", "claude"],
    ["SIGINT", "codex"],
    ["SIGKILL", "claude"],
    ["SIGKILL", "codex"],
  ])("%s during a step leaves no %s process and no folder", async (signal, name) => {
    const box = await connect(name, () => {
      child.kill(signal);
      return { delayMs: 600_000 };
    });
    const child = box.run("node", [program, name], { reject: false });
    expect((await child).signal).toBe(signal);
    await expect.poll(() => listProcesses(box)).toEqual([]);
    await expect.poll(() => listCallFolders(box.env.TMPDIR)).toEqual([]);
  });

  it("claude answers from inside a Claude Code session", async () => {
    const box = await connect("claude", ({ userText, toolResults }) => {
      if (userText.includes("inner question")) return { text: "inner answer" };
      const command = `node ${program} claude > result.json`;
      return toolResults === 0 ? { tool: "Bash", input: { command } } : undefined;
    });
    await box.run("claude", ["-p", "Run it", "--allowedTools", "Bash", "--permission-mode", "manual"]);
    expect(JSON.parse(readFileSync(join(box.project, "result.json"), "utf8"))).toMatchObject({
      text: "inner answer",
    });
  });
});

describe.skipIf(process.platform !== "linux")("a program that misbehaves", () => {
  function install(script, options = {}) {
    const box = createSandbox();
    const executable = put(join(box.root, "my tools", "claude"), `#!/bin/sh\n${script}\n`);
    chmodSync(executable, 0o755);
    const backend = createBackend("claude", { env: box.env, executable, ...options });
    return { ...box, executable, ask: () => backend.complete(REQUEST) };
  }

  it("is killed with its children when it ignores the request to stop", async () => {
    const box = install("trap '' TERM; sleep 600 & wait", { timeoutMs: 1500 });
    expect(await box.ask()).toMatchObject({ kind: "timeout" });
    await expect.poll(() => listProcesses(box)).toEqual([]);
  });

  it("is unavailable when it refuses our flags, whatever it left running", async () => {
    const box = install("sleep 600 & echo 'unknown option --safe-mode' >&2; exit 1");
    expect(await box.ask()).toMatchObject({
      kind: "unavailable",
      message: expect.stringMatching(/unknown option.*up to date/),
    });
    await expect.poll(() => listProcesses(box)).toEqual([]);
  });

  it("has not answered when it succeeds without a turn", async () => {
    const usage = { input_tokens: 0, output_tokens: 0 };
    const result = {
      type: "result",
      subtype: "success",
      is_error: false,
      num_turns: 0,
      result: "Done",
      usage,
    };
    expect(await install(`echo '${JSON.stringify(result)}'`).ask()).toMatchObject({
      ok: false,
      kind: "error",
    });
  });

  it("is found by its absolute path", async () => {
    const { executable, root } = install("");
    const PATH = [root, dirname(executable)].join(delimiter);
    expect(await findBackendProgram("claude", { env: { PATH } })).toBe(executable);
    expect(await findBackendProgram("codex", { env: { PATH } })).toBeUndefined();
  });
});
