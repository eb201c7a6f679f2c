// What Ochre adds to a real host's requests: the same two prompts, before and after installing it.
// `node testing/run.mjs footprint` prints the figures.
import { join } from "node:path";
import { LEVELS, renderRules } from "@ochre/caveman-rules";
import { createHostSandbox, createRelease, createSandbox, describeHost, runOchre } from "@ochre/testing";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { beforeAll, expect, it } from "vitest";

const FIRST_REQUEST_LIMIT = 800;
const LATER_PROMPT_LIMIT = 45;

const sizeOf = (level) => countTokens(renderRules(level));
const [LARGEST_LEVEL] = LEVELS.toSorted((one, other) => sizeOf(other) - sizeOf(one));

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("\n");

/** The system prompt, the messages with the host's wrapping, and the tools' definitions as JSON. */
function readRequest({ system, messages, tools }, home) {
  const parts = [textOf(system), ...messages.map(({ content }) => textOf(content)), JSON.stringify(tools)];
  // A skill is listed with its path, and a temporary folder's random name would count for more than a real one.
  return parts.join("\n").replaceAll(home, "/home/dev");
}

describeHost("the footprint in the real hosts", () => {
  let release: Awaited<ReturnType<typeof createRelease>>;
  beforeAll(async () => {
    release = await createRelease(join(createSandbox().root, "release"));
  });

  it.each([
    ["claude-code", "claude", "-p"],
    ["opencode", "opencode", "run"],
  ])("stays under 800 tokens at the largest level in %s", async (host, program, action) => {
    const box = await createHostSandbox();
    async function send(...args) {
      await box.run(program, [action, ...args], { env: { CAVEMAN_DEFAULT_MODE: LARGEST_LEVEL } });
      return readRequest(box.model.requests.findLast(({ body }) => body.tools?.length).body, box.home);
    }
    const talk = async () => [await send("Hello"), await send("--continue", "Next")];
    const without = await talk();
    await runOchre(box, release, ["install", host]);
    const installed = await talk();
    for (const part of [`level: ${LARGEST_LEVEL}`, "Ochre learnings", "skillopt-sleep"])
      expect(installed[0]).toContain(part);
    expect(installed[0]).not.toMatch(/ultracave|megacave/);

    const [first, second] = installed.map((text, index) => countTokens(text) - countTokens(without[index]));
    console.log(
      `${host}, ${LARGEST_LEVEL}: ${first} tokens in the first request, and ${second - first} for each later prompt`,
    );
    expect(first).toBeLessThan(FIRST_REQUEST_LIMIT);
    expect(second - first).toBeLessThan(LATER_PROMPT_LIMIT);
  });
});
