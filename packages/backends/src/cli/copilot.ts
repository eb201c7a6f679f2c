import { homedir } from "node:os";
import { join } from "node:path";
import { readTextFile } from "@ochre/instruction-files";
import { readLenientJson } from "@ochre/instruction-files/json";
import * as z from "zod/mini";
import {
  type Attempt,
  addUsage,
  cutShort,
  type Environment,
  fail,
  kindOfStatus,
  type Provider,
  type Settings,
  SetupError,
} from "../provider.ts";
import { readEvents, readJson } from "./events.ts";
import { createCliProvider } from "./provider.ts";
import type { Workspace } from "./workspace.ts";

const FLAGS = [
  "--output-format=json",
  // `none` names no tool. An empty list would leave them all on.
  "--available-tools=none",
  "--disable-builtin-mcps",
  "--no-custom-instructions",
  "--no-ask-user",
  "--no-auto-update",
  "--no-remote-export",
  "--log-level=none",
];

const EXTENSIONS = /plugin|hook|marketplace/i;

const event = <Data extends z.ZodMiniObject>(type: string, data: Data) =>
  z.object({ type: z.literal(type), data });
const statusCode = z.optional(z.number());

const Entries = z.record(z.string(), z.unknown());
const CallFailure = event(
  "model.call_failure",
  z.object({ statusCode, errorMessage: z.optional(z.string()) }),
);
const SessionError = event("session.error", z.object({ statusCode, message: z.string() }));
const Message = event("assistant.message", z.object({ content: z.string() }));
const Finished = z.object({ type: z.literal("result"), exitCode: z.literal(0), sessionId: z.string() });

const CutCall = event(
  "session.usage_record",
  z.object({ usage: z.object({ finishReason: z.enum(["length", "content_filter"]) }) }),
);

const UsageFile = z.object({
  modelMetrics: z.record(
    z.string(),
    z.object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) }),
  ),
});

export function createProvider(settings: Settings): Provider {
  const model = settings.model ? [`--model=${settings.model}`] : [];
  const userHome = settings.env.COPILOT_HOME || join(settings.env.HOME || homedir(), ".copilot");
  return createCliProvider(
    {
      program: "copilot",
      npmPackage: "@github/copilot",
      loginCommand: "copilot login",
      isLoggedIn: async () => undefined,
      describePayer: async () => ({
        model: settings.env.COPILOT_MODEL || undefined,
        payer: payerOf(settings.env),
      }),
      async prepare({ system, prompt }, workspace) {
        const usageFile = join(workspace.folder, "usage.json");
        return {
          args: [...FLAGS, ...model, `--usage-output-file=${usageFile}`],
          env: { COPILOT_HOME: await borrowHome(userHome, workspace), COPILOT_ALLOW_ALL: undefined },
          // Its own system prompt cannot be replaced.
          input: `Instructions:\n\n${system}\n\n${prompt}`,
        };
      },
      readSetback(line) {
        const data = readJson(line, CallFailure)?.data;
        if (!data) return undefined;
        const detail = `The request failed with ${data.statusCode ?? "no response"}. ${data.errorMessage ?? ""}`;
        return { status: data.statusCode, detail };
      },
      readResult,
    },
    settings,
  );
}

/** Copilot has no way to decline a token: one in the environment outranks the stored login, in its own sessions too. */
function payerOf(env: Environment): string {
  if (env.COPILOT_PROVIDER_BASE_URL) return "the provider in COPILOT_PROVIDER_BASE_URL";
  const token = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"].find((name) => env[name]);
  return token ? `the Copilot plan of the token in ${token}` : "your GitHub Copilot plan";
}

/**
 * No flag stops Copilot from saving the session, or from running the user's hooks, plugins and MCP servers.
 * So it gets a home of its own, with only the two files that hold the login and the preferences.
 */
async function borrowHome(userHome: string, { folder, write }: Workspace): Promise<string> {
  for (const name of ["config.json", "settings.json"]) {
    const text = (await readTextFile(join(userHome, name)))?.trim() || "{}";
    const entries = Entries.safeParse(readLenientJson(text).value).data;
    if (!entries) throw new SetupError(`${join(userHome, name)} is not a JSON object.`, "Fix the file.");
    const kept = Object.fromEntries(Object.entries(entries).filter(([key]) => !EXTENSIONS.test(key)));
    const added = name === "settings.json" && { disableAllHooks: true, memory: false };
    write(join("home", name), JSON.stringify({ ...kept, ...added }));
  }
  return join(folder, "home");
}

async function readResult(stdout: string, { folder }: Workspace): Promise<Attempt | undefined> {
  const metrics = readJson((await readTextFile(join(folder, "usage.json"))) ?? "", UsageFile)?.modelMetrics;
  const usage = Object.values(metrics ?? {})
    .map((metric) => metric.usage)
    .reduce(addUsage, undefined);
  const error = readEvents(stdout, SessionError).at(-1)?.data;
  if (error) return { ...fail(kindOfStatus(error.statusCode), error.message), usage };
  const [finished] = readEvents(stdout, Finished);
  if (!finished) return undefined;
  // A cut reply is printed like a whole one. Only the saved session tells them apart.
  const saved = await readTextFile(join(folder, "home", "session-state", finished.sessionId, "events.jsonl"));
  const [cut] = readEvents(saved ?? "", CutCall);
  if (cut) return { ...cutShort(cut.data.usage.finishReason), usage };
  return { ok: true, text: readEvents(stdout, Message).at(-1)?.data.content ?? "", usage };
}
