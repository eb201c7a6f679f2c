import type { Backend } from "./contract.ts";
import type { Provider, Settings } from "./provider.ts";

/** How a user sets one of `BackendOptions`. */
interface BackendSetting {
  option: "executable" | "endpoint";
  /** Its key in a config file. */
  key: string;
  /** Its command-line flag, if it has one. */
  flag?: string;
  description: string;
}

/** All that a caller needs to know of a backend before loading it. */
export interface BackendDescriptor<Name extends string = string>
  extends Pick<Backend, "seesHistoryOf" | "stepOverheadTokens"> {
  name: Name;
  /** The program that it starts, if any. */
  program?: string;
  settings: BackendSetting[];
  /** The environment variables that choose its model, provider, login or folders. `*` matches any ending. */
  variables: string[];
  /** Loaded on first use, so that commands which call no model start quickly. */
  load(): Promise<{ createProvider(settings: Settings): Provider | Promise<Provider> }>;
}

function commandLine<Name extends string>(name: Name) {
  const path: BackendSetting = {
    option: "executable",
    key: `${name}_path`,
    flag: `--${name}-path`,
    description: `the ${name} program`,
  };
  return { name, program: name, settings: [path] };
}

// Named one by one, because the same prefixes also hold the credentials of unrelated tools.
const ENTRA = [
  "AZURE_TENANT_ID",
  "AZURE_CLIENT_*",
  "AZURE_AUTHORITY_HOST",
  "AZURE_CONFIG_DIR",
  "AZURE_FEDERATED_TOKEN_FILE",
];
const CLOUDS = [
  "AWS_PROFILE",
  "AWS_REGION",
  "AWS_DEFAULT_REGION",
  "AWS_CONFIG_FILE",
  "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_CA_BUNDLE",
  "AWS_ROLE_ARN",
  "AWS_WEB_IDENTITY_TOKEN_FILE",
  "AWS_ACCESS_KEY_ID",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "AWS_BEARER_TOKEN_BEDROCK",
  "CLOUD_ML_REGION",
  "CLOUDSDK_CONFIG",
  "GCLOUD_PROJECT",
  "GOOGLE_CLOUD_PROJECT",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "VERTEX_REGION_*",
  "VERTEX_LOCATION",
  ...ENTRA,
];

const DESCRIPTORS = [
  {
    ...commandLine("claude"),
    variables: [
      "ANTHROPIC_*",
      "CLAUDE_CONFIG_DIR",
      "CLAUDE_CODE_USE_*",
      "CLAUDE_CODE_SKIP_*",
      "CLAUDE_CODE_CLIENT_*",
      "CLAUDE_CODE_DISABLE_*",
      "CLAUDE_CODE_CERT_STORE",
      "CLAUDE_CODE_EFFORT_LEVEL",
      "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
      "CLAUDE_CODE_OAUTH_TOKEN",
      "API_TIMEOUT_MS",
      "MAX_THINKING_TOKENS",
      "DISABLE_AUTOUPDATER",
      "DISABLE_ERROR_REPORTING",
      "DISABLE_PROMPT_CACHING*",
      "DISABLE_TELEMETRY",
      ...CLOUDS,
    ],
    seesHistoryOf: "claude",
    stepOverheadTokens: 13_000,
    load: () => import("./claude/provider.ts"),
  },
  {
    ...commandLine("codex"),
    variables: [
      "CODEX_HOME",
      "CODEX_API_KEY",
      "CODEX_CA_CERTIFICATE",
      "CODEX_OSS_*",
      "OPENAI_*",
      "AZURE_OPENAI_*",
    ],
    seesHistoryOf: "codex",
    stepOverheadTokens: 6000,
    load: () => import("./codex/provider.ts"),
  },
  {
    ...commandLine("copilot"),
    variables: [
      "COPILOT_HOME",
      "COPILOT_MODEL",
      "COPILOT_OFFLINE",
      "COPILOT_PROVIDER_*",
      "COPILOT_GITHUB_TOKEN",
      "COPILOT_GH_HOST",
      "GH_HOST",
      "GH_TOKEN",
      "GITHUB_TOKEN",
    ],
    stepOverheadTokens: 3000,
    load: () => import("./cli/copilot.ts"),
  },
  {
    ...commandLine("opencode"),
    variables: [
      "OPENCODE_CONFIG*",
      "OPENCODE_DB",
      "OPENCODE_API_KEY",
      "OPENCODE_DISABLE_*",
      "ANTHROPIC_*",
      "OPENAI_*",
      "OPENROUTER_*",
      "GEMINI_API_KEY",
      ...CLOUDS,
    ],
    seesHistoryOf: "opencode",
    stepOverheadTokens: 700,
    load: () => import("./opencode/provider.ts"),
  },
  {
    name: "azure_openai",
    settings: [{ option: "endpoint", key: "azure_endpoint", description: "the server's address" }],
    variables: ["AZURE_OPENAI_*", ...ENTRA],
    stepOverheadTokens: 900,
    load: () => import("./azure/provider.ts"),
  },
] as const satisfies BackendDescriptor[];

export type BackendName = (typeof DESCRIPTORS)[number]["name"];

export const BACKENDS: readonly BackendDescriptor<BackendName>[] = DESCRIPTORS;
export const BACKEND_NAMES: readonly BackendName[] = BACKENDS.map(({ name }) => name);

export function descriptorOf(name: BackendName): BackendDescriptor<BackendName> {
  const descriptor = BACKENDS.find((candidate) => candidate.name === name);
  if (!descriptor) throw new TypeError(`"${name}" is not a backend. Use one of ${BACKEND_NAMES.join(", ")}.`);
  return descriptor;
}
