import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { HOSTS_BIN } from "./install-hosts.mjs";
import { isIsolated } from "./isolation.mjs";

const KEY = "dummy-key-for-the-fake-model";

const QUIET = {
  AWS_EC2_METADATA_DISABLED: "true",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  COPILOT_AUTO_UPDATE: "false",
  COPILOT_OFFLINE: "true",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
  DO_NOT_TRACK: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_SHARE: "1",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};

/** Work that pays only in a long session: Bun's optimising compiler, and opencode's index for its file picker. */
const SHORT_LIVED = { BUN_JSC_useDFGJIT: "0", OPENCODE_DISABLE_FFF: "1" };

/**
 * Points all four hosts at a fake model: writes their config files into the sandbox and returns the
 * environment to start them with. Nothing else puts the hosts on PATH, so the isolation check is here.
 */
export function connectHosts({ env, project }, { url }) {
  if (!isIsolated()) throw new Error("Hosts run only with loopback alone: use `node testing/run.mjs`.");
  mergeJson(join(env.CLAUDE_CONFIG_DIR, ".claude.json"), {
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  });
  writeFileSync(join(env.CODEX_HOME, "config.toml"), codexConfig(url));
  // A file of its own leaves the user's opencode.json to the test.
  const opencodeFile = join(env.XDG_CONFIG_HOME, "fake-model", "opencode.json");
  mergeJson(opencodeFile, opencodeConfig(url));
  return {
    ...env,
    ...QUIET,
    ...SHORT_LIVED,
    ...sharedCaches(),
    PATH: [HOSTS_BIN, env.PATH].join(delimiter),
    SHELL: "/bin/bash",
    TERM: "xterm-256color",
    GIT_AUTHOR_NAME: "dev",
    GIT_AUTHOR_EMAIL: "dev@example.com",
    GIT_COMMITTER_NAME: "dev",
    GIT_COMMITTER_EMAIL: "dev@example.com",
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    COPILOT_MODEL: "fake-model",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    OPENCODE_CONFIG: opencodeFile,
    OPENCODE_MODELS_PATH: lightenOpencode(env.XDG_CONFIG_HOME),
    OCHRE_TEST_MODEL_URL: url,
    OCHRE_TEST_MODEL_KEY: KEY,
  };
}

/** Copilot unpacks and compiles 240 MB of itself at its first start. The sandboxes of one test run share that. */
function sharedCaches() {
  const folder = process.env.OCHRE_TEST_BUNDLES;
  if (!folder) return {};
  return { COPILOT_PKG_CACHE_HOME: join(folder, "copilot"), NODE_COMPILE_CACHE: join(folder, "compiled") };
}

/**
 * opencode spends two fifths of a start on its catalogue of models, and on trying to download its plugin library.
 * Marks the library as installed, and gives the path of an empty catalogue.
 */
function lightenOpencode(configHome) {
  const folder = join(configHome, "opencode");
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  const packages = { "": { dependencies: { "@opencode-ai/plugin": "*" } } };
  mergeJson(join(folder, "package-lock.json"), { packages });
  const catalogue = join(configHome, "fake-model", "models.json");
  mergeJson(catalogue, {});
  return catalogue;
}

function mergeJson(path, values) {
  const before = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ ...before, ...values }, null, 2));
}

function codexConfig(url) {
  return `model = "fake-model"
model_provider = "fake"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false
api_key_model_discovery = false
daemon_auto_start = false

[model_providers.fake]
name = "fake"
base_url = "${url}/v1"
env_key = "OCHRE_TEST_MODEL_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
}

function opencodeConfig(url) {
  const fake = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: KEY },
    models: { model: { limit: { context: 100_000, output: 4000 } } },
  };
  return {
    model: "fake/model",
    enabled_providers: ["fake"],
    autoupdate: false,
    share: "disabled",
    provider: { fake },
  };
}
