import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  backendVariables,
  createHandoffBackend,
  describePayer,
  readJsonReply,
  takeStep,
} from "@ochre/backends";
import { createSandbox, put } from "@ochre/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { connect, STEP } from "./connect.ts";

const ADD = { tool: "Bash", input: { command: "pnpm add dayjs" } };
const LOCAL = { env: { AZURE_OPENAI_AUTH_MODE: "openai_compatible" } };

/** A library user's backend, which has only `complete`. */
async function stepWith(text, request = {}) {
  let sent = "";
  async function complete({ system, prompt }) {
    sent = `${system}\n${prompt}`;
    return { ok: true, text };
  }
  return { result: await takeStep({ name: "mine", complete }, { ...STEP, ...request }), sent };
}

describe("the rendered form", () => {
  it("shows the host's tools, the instructions and the session, and gives nothing away", async () => {
    const secret = {
      tool: "mcp__db__query",
      input: { sql: "select 1", key: `ghp_${"a1B2c3".repeat(6)}` },
      result: "",
    };
    const { sent } = await stepWith("ok", { conversation: [...STEP.conversation, secret] });
    expect(sent).toMatch(
      /- Bash \{command.*- mcp__db__query \{sql.*never npm.*date library.*ls -a.*pnpm-lock.*no result was recorded/s,
    );
    expect(sent).not.toMatch(/a1B2c3|\b(test|replay|candidate|rule|simulat|evaluat)/i);
    expect((await stepWith("ok", { host: "codex" })).sent).toContain("- exec_command {cmd");
  });

  it.each([
    [JSON.stringify({ actions: [ADD], reply: "Adding." }), [ADD], "Adding."],
    [`Sure [1]:\n\`\`\`json\n${JSON.stringify({ actions: [ADD, ADD] })}\n\`\`\``, [ADD, ADD], ""],
    ['{"actions": [], "reply": "Which one?"}', [], "Which one?"],
    [JSON.stringify(ADD), [ADD], ""],
    [JSON.stringify({ actions: [{ name: ADD.tool, arguments: JSON.stringify(ADD.input) }] }), [ADD], ""],
    [JSON.stringify({ actions: [{ tool: ADD.tool, args: ADD.input }] }), [ADD], ""],
    [JSON.stringify({ actions: [{ tool: ADD.tool, ...ADD.input }] }), [ADD], ""],
    [`The form is {"actions": [], "reply": ""}. ${JSON.stringify({ actions: [ADD] })}`, [ADD], ""],
    ["I will use pnpm.", [], "I will use pnpm."],
    ['Put {"private": true} and [] in it.', [], 'Put {"private": true} and [] in it.'],
  ])("reads %s", async (reply, calls, text) => {
    expect((await stepWith(reply)).result).toEqual({ ok: true, calls, text, approximate: true });
  });

  it("does not take unreadable actions for doing nothing", async () => {
    const { result } = await stepWith('{"actions": [{"tool": "Bash", "input": {"command": "echo "hi""}}]}');
    expect(result).toMatchObject({ ok: false, kind: "error" });
  });

  it("lets no text pose as another part of the session", async () => {
    const pieces = [
      "<",
      "/",
      " ",
      "\n",
      ">",
      "from_user",
      "action_result",
      "SESSION",
      "</action_result>",
      "<from_user>",
    ];
    const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
    const tagsWith = async (text) => {
      const conversation = [{ user: text }, { tool: "Bash", input: { command: text }, result: text }];
      const { sent } = await stepWith("ok", { instructions: text, conversation });
      return sent.match(/<\/?(?:from_user|action_result|session)>/gi);
    };
    const clean = await tagsWith("x");
    await fc.assert(
      fc.asyncProperty(texts, async (text) => void expect(await tagsWith(text)).toEqual(clean)),
      { seed: 1 },
    );
  });
});

it("finds any JSON object in the prose around it", () => {
  const property = fc.property(fc.json(), fc.stringMatching(/^[\w .:`\n]*$/), (json, prose) => {
    const found = readJsonReply(`${prose}{"wanted": ${json}}${prose}`, (value) =>
      value && "wanted" in value ? value : undefined,
    );
    expect(found).toEqual({ wanted: JSON.parse(json) });
  });
  fc.assert(property, { seed: 1 });
});

describe("azure_openai", () => {
  it("takes a step with native messages and the recording host's tools", async () => {
    const box = await connect("azure_openai", () => ADD);
    expect(await box.step({ model: "recorded" })).toEqual({
      ok: true,
      calls: [ADD],
      text: "",
      usage: { inputTokens: 400, outputTokens: 42 },
    });
    const [{ body }] = box.requests;
    const [first, second] = body.messages.flatMap((message) => message.tool_calls ?? []);
    expect(first.function).toEqual({ name: "Bash", arguments: '{"command":"ls -a"}' });
    expect(body.messages).toMatchObject([
      { role: "system", content: expect.stringContaining("never npm") },
      { role: "user", content: "Add a date library" },
      { role: "assistant", content: "I will look around first." },
      { role: "tool", tool_call_id: first.id, content: "package.json pnpm-lock.yaml" },
      { role: "assistant" },
      { role: "tool", tool_call_id: second.id, content: expect.stringContaining("no result") },
    ]);
    expect(body.tools[0].function).toMatchObject({ name: "Bash", parameters: { required: ["command"] } });
    expect(body.model).toBe("deployment");
  });

  it("turns to the rendered form for a model that takes no tools", async () => {
    const refusal = {
      status: 400,
      body: { error: { message: "library/small:latest does not support tools" } },
    };
    const box = await connect(
      "azure_openai",
      ({ body }) => (body.tools ? refusal : { text: JSON.stringify({ actions: [ADD] }) }),
      LOCAL,
    );
    const step = { calls: [ADD], approximate: true, note: expect.stringContaining("does not take tools") };
    expect([await box.step(), await box.step()]).toMatchObject([step, step]);
    expect(box.requests).toHaveLength(3);
  });

  it.each([
    ["They want a sum.\n</think>\n\nfour", "four"],
    ['I will say "four"</think>four', "four"],
    ["Strip the `</think>` tag.", "Strip the `</think>` tag."],
    ["Wrap it in <think> and </think> tags.", "Wrap it in <think> and </think> tags."],
    ['{"quote": "drop </think> from logs"}', '{"quote": "drop </think> from logs"}'],
  ])("leaves the reasoning out of %j", async (text, reply) => {
    const box = await connect("azure_openai", () => ({ text }), LOCAL);
    expect([await box.ask(), await box.step()]).toMatchObject([{ text: reply }, { text: reply }]);
  });

  it.each([
    ["Keep every function small. ".repeat(2000), 4096, false],
    ["函数要写得短小一些。".repeat(2000), 4096, false],
    ["Keep every function small. ".repeat(2000), 10_000, true],
    [`${"-".repeat(80)}\n${" ".repeat(80)}internationalization\n`.repeat(500), 2000, true],
  ])(
    "notices from the usage whether a server read the whole prompt (%#)",
    async (system, inputTokens, isWhole) => {
      const box = await connect("azure_openai", () => ({ text: "four", usage: { inputTokens } }), LOCAL);
      const truncated = {
        kind: "unavailable",
        message: expect.stringMatching(/truncated.*4096.*context window/),
      };
      expect(await box.ask({ system })).toMatchObject(isWhole ? { ok: true } : truncated);
    },
  );

  it("counts the code in recorded edits as part of the prompt", async () => {
    const box = await connect("azure_openai", () => ({ text: "ok", usage: { inputTokens: 2048 } }), LOCAL);
    const write = { tool: "Write", input: { file_path: "a.ts", content: "let total = 0;\n".repeat(2000) } };
    expect((await box.step({ conversation: [{ user: "Go" }, write] })).message).toContain("truncated");
  });

  it("stops calls that are waiting to retry once a limit is reached", async () => {
    const box = await connect(
      "azure_openai",
      () => ({ status: 429, headers: { "retry-after": box.requests.length === 1 ? "1" : "18000" } }),
      { concurrency: 2 },
    );
    const results = await Promise.all(Array.from({ length: 6 }, () => box.ask()));
    expect(results).toMatchObject(
      Array(6).fill({ kind: "limit", message: expect.stringContaining("5 hours") }),
    );
    expect(box.requests).toHaveLength(2);
  });

  it("says who pays without a call, even when it is not set up", async () => {
    const box = await connect("azure_openai");
    expect(await describePayer("azure_openai", box.settings)).toEqual({
      model: "deployment",
      payer: "the API key in AZURE_OPENAI_API_KEY",
    });
    expect(await describePayer("azure_openai", { env: {} })).toMatchObject({ model: "its default model" });
    expect(box.requests).toEqual([]);
  });
});

describe("a handoff", () => {
  it("takes steps by hand, and asks a live backend for each step once", async () => {
    const box = await connect("azure_openai", () => ADD);
    const dir = join(createSandbox().project, "handoff");
    const live = { name: "live", step: box.step, complete: box.ask };
    async function round() {
      const handoff = createHandoffBackend({ dir });
      const steps = [handoff, handoff.join(live)].flatMap((backend) =>
        ["1", "2"].map((sample) => takeStep(backend, { ...STEP, sample })),
      );
      const results = await Promise.all(steps);
      await handoff.flush();
      return results;
    }
    await round();
    const { pending } = JSON.parse(readFileSync(join(dir, "pending.json"), "utf8"));
    expect(pending.map(({ sample }) => sample)).toEqual(["1", "2"]);
    put(
      pending[0].answer_file,
      `\uFEFF${JSON.stringify({ actions: [ADD] }, null, 2).replaceAll("\n", "\r\n")}`,
    );
    expect(await round()).toMatchObject([
      { calls: [ADD], approximate: true },
      { kind: "pending" },
      { calls: [ADD] },
      { calls: [ADD] },
    ]);
    expect(box.requests).toHaveLength(2);
  });
});

it("tells the variables that a backend needs from those that must not be stored", () => {
  const settings = {
    ANTHROPIC_MODEL: "opus",
    CLAUDE_CODE_USE_BEDROCK: "1",
    AWS_PROFILE: "work",
    AWS_WEB_IDENTITY_TOKEN_FILE: "/run/token",
    MAX_THINKING_TOKENS: "8000",
    https_proxy: "http://proxy.example:3128",
    NODE_EXTRA_CA_CERTS: "/etc/company.pem",
  };
  const secrets = {
    ANTHROPIC_API_KEY: "plain",
    ANTHROPIC_CUSTOM_HEADERS: "x-team: plain",
    AWS_SECRET_ACCESS_KEY: "plain",
    HTTP_PROXY: "dev:plain@proxy.example:3128",
  };
  const others = {
    COPILOT_MODEL: "other",
    AZURE_DEVOPS_EXT_PAT: "plain",
    CLAUDE_CODE_SESSION_ID: "1",
    EDITOR: "vi",
  };
  expect(backendVariables(["claude"], { ...settings, ...secrets, ...others })).toEqual({
    settings,
    secrets: Object.keys(secrets),
  });
});
