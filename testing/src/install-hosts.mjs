import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isolate, runCleared } from "./isolation.mjs";
import { installPackages, isInstalled, markInstalled } from "./pinned-install.mjs";

const FOLDER = fileURLToPath(new URL("../hosts", import.meta.url));
const MODULES = join(FOLDER, "node_modules");
const POSTINSTALLS = ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"];

export const HOSTS_BIN = join(MODULES, ".bin");

export const areHostsInstalled = () => isInstalled(FOLDER);

/** Only npm itself sees the network and the user's registry settings. The hosts' own scripts see neither. */
export async function installHosts() {
  if (areHostsInstalled()) return;
  console.error("Installing Claude Code, Codex, Copilot and opencode for the host tests (1.4 GB, once).");
  await installPackages(FOLDER);
  for (const script of POSTINSTALLS) {
    const code = await runCleared(isolate([process.execPath, join(MODULES, script)]), { cwd: FOLDER });
    if (code !== 0) throw new Error(`${script} exited with ${code}.`);
  }
  markInstalled(FOLDER);
}
