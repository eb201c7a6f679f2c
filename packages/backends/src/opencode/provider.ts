import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { readTextFile } from "@ochre/instruction-files";
import { readLenientJson } from "@ochre/instruction-files/json";
import * as z from "zod/mini";
import { readJson } from "../cli/events.ts";
import { createCliProvider } from "../cli/provider.ts";
import type { Workspace } from "../cli/workspace.ts";
import { type Environment, type Provider, type Settings, SetupError } from "../provider.ts";
import { readResult, readSetback } from "./events.ts";
import { shareServer } from "./server.ts";
import { runSession } from "./session.ts";

const AGENT = "ochre-call";

const ISOLATION = {
  OPENCODE_DB: ":memory:",
  OPENCODE_AUTO_SHARE: undefined,
  OPENCODE_DISABLE_AUTOCOMPACT: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_CLAUDE_CODE: "1",
  OPENCODE_DISABLE_EXTERNAL_SKILLS: "1",
  OPENCODE_DISABLE_PROJECT_CONFIG: "1",
};

const Entries = z.record(z.string(), z.unknown());

const Logins = z.record(z.string(), z.object({ type: z.string() }));

const Config = z.object({
  model: z.optional(z.string()),
  default_agent: z.optional(z.string()),
  agent: z.optional(z.record(z.string(), z.object({ model: z.optional(z.string()) }))),
  mcp: z.optional(Entries),
});
type Config = z.infer<typeof Config>;

export function createProvider(settings: Settings): Provider {
  if (settings.model && !settings.model.includes("/")) {
    const advice = "Give it as provider/model; `opencode models` lists them.";
    throw new SetupError(`The model "${settings.model}" names no provider.`, advice);
  }
  const [providerID, ...modelName] = settings.model?.split("/") ?? [];
  const model = providerID && { providerID, modelID: modelName.join("/") };
  const isolate = (workspace: Workspace) => ({
    ...ISOLATION,
    OPENCODE_CONFIG_DIR: settings.env.OPENCODE_CONFIG_DIR || createConfigFolder(workspace),
  });
  const useServer = shareServer();
  let config: Config | undefined;

  async function configure(workspace: Workspace): Promise<Environment> {
    const env = isolate(workspace);
    config ??= await readConfig(workspace, env);
    const content = JSON.stringify({ ...readInlineConfig(settings.env), ...overrideConfig(config) });
    return { ...env, OPENCODE_CONFIG_CONTENT: content };
  }

  return createCliProvider(
    {
      program: "opencode",
      npmPackage: "opencode-ai",
      loginCommand: "opencode auth login",
      isLoggedIn: async () => undefined,
      async describePayer(workspace) {
        const {
          agent,
          default_agent = "build",
          model: usual,
        } = await readConfig(workspace, isolate(workspace));
        const chosen = settings.model ?? agent?.[default_agent]?.model ?? usual;
        return { model: chosen, payer: chosen && (await payerOf(chosen, settings.env)) };
      },
      async prepare({ system, prompt }, { program, signal }) {
        const message = { agent: AGENT, model, system, parts: [{ type: "text", text: prompt }] };
        const launch = { program, env: settings.env, configure };
        return {
          args: [],
          run: ({ watch }) => useServer(launch, signal, (send) => runSession(send, message, watch, signal)),
        };
      },
      readSetback,
      readResult: async (output) => readResult(output),
    },
    settings,
  );
}

/** A stored login outranks a key in the environment, as it does in the user's own sessions. */
async function payerOf(model: string, env: Environment): Promise<string> {
  const [provider = ""] = model.split("/");
  const data = env.XDG_DATA_HOME || join(env.HOME || homedir(), ".local", "share");
  const logins = readJson((await readTextFile(join(data, "opencode", "auth.json"))) ?? "", Logins);
  return logins?.[provider]?.type === "oauth"
    ? `the ${provider} subscription that opencode is logged in to`
    : `opencode's API key for ${provider}, if it needs one`;
}

/** opencode looks here for the user's AGENTS.md, and still takes their providers from the usual place. */
function createConfigFolder({ write }: Workspace): string {
  // It downloads its plugin library into any config folder that does not seem to have it.
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  write("config/node_modules/.keep", "");
  return dirname(write("config/package-lock.json", JSON.stringify(lock)));
}

/** The program merges its many sources of settings itself, and masks the keys in what it prints. */
async function readConfig({ capture }: Workspace, env: Environment): Promise<Config> {
  const stdout = await capture({ args: ["debug", "config", "--pure"], env });
  const config = readJson(stdout, Config);
  if (config) return config;
  // Its own message quotes the file, which may hold keys.
  const advice = "Run `opencode debug config` to see why, and check that it is up to date (opencode-ai).";
  throw new SetupError("It could not load its configuration.", advice);
}

function readInlineConfig(env: Environment): Record<string, unknown> {
  const entries = Entries.safeParse(readLenientJson(env.OPENCODE_CONFIG_CONTENT || "{}").value).data;
  if (!entries) throw new SetupError("OPENCODE_CONFIG_CONTENT is not a JSON object.", "Fix the variable.");
  return entries;
}

function overrideConfig({ agent, default_agent = "build", mcp = {} }: Config) {
  // An agent without a prompt gets opencode's own, which is about tools that it does not have here.
  const prompt = "Follow the instructions below.";
  const model = agent?.[default_agent]?.model;
  return {
    agent: { [AGENT]: { mode: "primary", prompt, model, permission: { "*": "deny" } } },
    default_agent: AGENT,
    // A server starts even when its tools are denied, and can only be switched off by name.
    mcp: Object.fromEntries(Object.keys(mcp).map((name) => [name, { enabled: false }])),
    share: "disabled",
    snapshot: false,
    formatter: false,
    lsp: false,
  };
}
