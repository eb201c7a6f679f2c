import { readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { createBackend, takeStep } from "@ochre/backends";
import { createHostSandbox, createSandbox, startFakeModel } from "@ochre/testing";
import { onTestFinished } from "vitest";

export const REQUEST = { system: "Answer in one word.", prompt: "What is two plus two?", maxTokens: 100 };

export const STEP = {
  instructions: "- Use pnpm, never npm.",
  cwd: "/home/dev/shop",
  conversation: [
    { user: "Add a date library" },
    { text: "I will look around first." },
    { tool: "Bash", input: { command: "ls -a" }, result: "package.json pnpm-lock.yaml" },
    { tool: "Read", input: { file_path: "/home/dev/shop/package.json" } },
  ],
  maxTokens: 100,
};

/** A backend that talks to a fake model of its own: the CLIs through the real programs. */
export async function connect(name, respond, options = {}) {
  const box = await (name === "azure_openai" ? createAzureSandbox : createHostSandbox)(respond);
  const model = name === "azure_openai" ? "deployment" : undefined;
  const env = { ...box.env, ...options.env };
  const settings = { model, ...options, env };
  const backend = createBackend(name, settings);
  const ask = (request = {}) => backend.complete({ ...REQUEST, ...request });
  const step = (request = {}) => takeStep(backend, { ...STEP, ...request });
  return { ...box, settings, ask, step, requests: box.model.requests };
}

async function createAzureSandbox(respond) {
  const box = createSandbox();
  const model = await startFakeModel(respond);
  onTestFinished(model.close);
  const env = { ...box.env, AZURE_OPENAI_ENDPOINT: model.url, AZURE_OPENAI_API_KEY: "plain-dummy-value" };
  return { ...box, env, model };
}

/** The command lines of the live processes that were given this sandbox's home. Linux only. */
export function listProcesses({ home }) {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const isOurs =
        /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${home}\0`);
      return isOurs ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
    } catch {
      return [];
    }
  });
}

export const listCallFolders = (folder = tmpdir()) =>
  readdirSync(folder).filter((name) => name.startsWith("ochre-call-"));
