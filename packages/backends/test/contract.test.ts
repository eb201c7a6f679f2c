import { BACKEND_NAMES, checkBackend, createBackend } from "@ochre/backends";
import { describeHost } from "@ochre/testing";
import { describe, expect, it } from "vitest";
import { connect, listCallFolders, listProcesses, REQUEST, STEP } from "./connect.ts";

const NEVER = { text: "late", delayMs: 600_000 };

/** opencode takes only the models that a provider lists. */
function choose(name, model) {
  if (name !== "opencode") return { model };
  const config = { provider: { fake: { models: { [model]: {} } } } };
  return { model: `fake/${model}`, env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) } };
}

/** One call, to which the model gives these replies in turn, and then the last one again. */
async function ask(box, replies, request) {
  box.requests.length = 0;
  box.model.respond = (asked) => {
    const reply = replies[box.requests.length - 1] ?? replies.at(-1);
    return typeof reply === "function" ? reply(asked) : reply;
  };
  return box.ask(request);
}

async function expectNothingLeft(box) {
  expect(listCallFolders()).toEqual([]);
  await expect.poll(() => listProcesses(box)).toEqual([]);
}

// A program's first start in a home costs the most, so each backend meets its cases one after another.
for (const name of BACKEND_NAMES) {
  (name === "azure_openai" ? describe : describeHost)(`the contract: ${name}`, () => {
    it("answers, and reports each kind of failure as what it is", { timeout: 180_000 }, async () => {
      const box = await connect(name, undefined, {
        ...choose(name, "chosen-model"),
        retries: 1,
        concurrency: 1,
      });
      expect(await checkBackend(name, box.settings)).toMatchObject({ ready: true });
      expect(box.requests, "a check calls no model").toEqual([]);

      const system = `${"Always answer in one word. ".repeat(8000)}规则结束`;
      const prompt = '/compact "this" $HOME\n不要 npm';
      const times = [];
      const timed = (reply) => () => times.push(performance.now()) && reply;
      const pause = timed({ status: 429, headers: { "retry-after": "2" } });
      const usage = { inputTokens: 400, outputTokens: 42 };
      const answer = timed({ text: "四\n\nfour", usage: { ...usage, cachedTokens: 300 } });
      expect(await ask(box, [pause, answer], { system, prompt })).toEqual({
        ok: true,
        text: "四\n\nfour",
        usage,
      });
      expect(box.requests).toHaveLength(2);
      expect(times[1] - times[0], "Retry-After is waited out").toBeGreaterThan(1900);
      for (const { text, userText, body } of box.requests) {
        expect(text.includes(system), "a large request arrives whole").toBe(true);
        expect(userText).toContain(prompt);
        expect(body.model).toBe("chosen-model");
      }

      expect(await ask(box, [{ status: 500 }])).toMatchObject({ ok: false, kind: "error" });
      expect(box.requests, "it gives up when its retries are spent").toHaveLength(2);

      expect(await ask(box, [{ text: "fo", stop: "length" }, { text: "ur" }])).toMatchObject({
        kind: "cut_off",
      });
      expect(await ask(box, [{ text: "fo", stop: "filter" }])).toMatchObject({ ok: false, kind: "error" });

      const refusal = ({ headers }) => {
        const key = headers["api-key"] ?? headers["x-api-key"] ?? headers.authorization.split(" ")[1];
        const message = `Refused ${key} ghp_${"a1B2c3".repeat(6)} for ${REQUEST.prompt}`;
        return { status: 400, body: { error: { message } } };
      };
      const { message } = await ask(box, [refusal]);
      expect(message).toContain("Refused");
      expect(message, "no request or credential is quoted").not.toMatch(/dummy|a1B2c3|two plus two/);

      const cancel = new AbortController();
      const running = ask(box, [() => cancel.abort() ?? NEVER], { signal: cancel.signal });
      const queued = box.ask({ signal: cancel.signal });
      expect(await Promise.all([running, queued])).toMatchObject([{ kind: "aborted" }, { kind: "aborted" }]);
      expect(box.requests).toHaveLength(1);
      await expectNothingLeft(box);

      const impatient = createBackend(name, { ...box.settings, timeoutMs: 300 });
      expect(await impatient.complete(REQUEST)).toMatchObject({ ok: false, kind: "timeout" });
      await expectNothingLeft(box);

      const patient = createBackend(name, { ...box.settings, retries: 3 });
      const loggedOut = { kind: "unavailable", message: expect.stringMatching(/401.*(login|API_KEY)/) };
      box.model.respond = () => ({ status: 401 });
      box.requests.length = 0;
      expect([await box.ask(), await box.ask()]).toMatchObject([loggedOut, loggedOut]);
      expect(box.requests, "a 401 is final").toHaveLength(1);

      box.model.respond = () => ({ status: 429, headers: { "retry-after": "7200" } });
      box.requests.length = 0;
      const when = name === "copilot" ? "a few" : "about 2";
      const limit = { kind: "limit", message: expect.stringContaining(`Come back in ${when} hours`) };
      expect([
        await patient.complete(REQUEST),
        await patient.complete(REQUEST),
        await patient.step(STEP),
      ]).toMatchObject([limit, limit, limit]);
      expect(box.requests, "a limit is final").toHaveLength(1);
      if (name === "codex") expect(await createBackend(name, box.settings).step(STEP)).toMatchObject(limit);
    });
  });
}

it.each(BACKEND_NAMES)("%s names the next step when it is not set up", async (name) => {
  const message = expect.stringMatching(/npm install -g|Set AZURE_OPENAI_ENDPOINT/);
  expect(await createBackend(name, { env: {} }).complete(REQUEST)).toEqual({
    ok: false,
    kind: "unavailable",
    message,
  });
  expect(await checkBackend(name, { env: {} })).toEqual({ ready: false, message });
});
