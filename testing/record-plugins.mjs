// Installs the plugins of version 0.1.0, and records what that stored. Run it in the jail: see the fixture's README.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { PLUGINS_FIXTURE, relocate } from "./src/stored-files.mjs";

const home = process.env.HOME;
const root = dirname(home);
const cli = join(process.argv[2], "apps/sleep-cli/bundle/ochre.mjs");
const settingsFile = join(process.env.CLAUDE_CONFIG_DIR, "settings.json");
const HOSTS_OWN = /^tmp\/|\.claude\.json|\.claude\/plugins\/cache\//;
const SCRIPT = /\.[cm]?js$/;
const STAND_IN = "// Left out of the recording.";

const list = () =>
  readdirSync(root, { recursive: true }).filter(
    (name) => !HOSTS_OWN.test(name) && statSync(join(root, name)).isFile(),
  );
const sortKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

const before = list();
writeFileSync(settingsFile, '{ "theme": "dark" }\n');
for (const host of ["claude-code", "opencode"]) await execa("node", [cli, "install", host]);

const ledgerFile = join(process.env.XDG_STATE_HOME, "ochre", "installed.json");
const ledger = JSON.parse(readFileSync(ledgerFile, "utf8"));
for (const entry of Object.values(ledger.receipts).flatMap(({ entries }) => entries)) {
  if (!SCRIPT.test(entry.path)) continue;
  writeFileSync(entry.path, STAND_IN);
  entry.fingerprint = createHash("sha256").update(STAND_IN).digest("hex");
}
writeFileSync(ledgerFile, JSON.stringify(ledger, null, 2));

const files = list()
  .filter((name) => !before.includes(name) || join(root, name) === settingsFile)
  .sort()
  .map((name) => {
    const path = join(root, name);
    const text = readFileSync(path, "utf8");
    return [name, { mode: (statSync(path).mode & 0o777).toString(8), text }];
  });
// The ledger holds hashes of settings and of trimmed files, and some of those name the home folder.
const { statusLine, extraKnownMarketplaces } = JSON.parse(readFileSync(settingsFile, "utf8"));
const hashed = [
  ...[statusLine, extraKnownMarketplaces.ochre].map((value) => JSON.stringify(value, sortKeys)),
  ...files.flatMap(([name, { text }]) => (name.endsWith(".sh") && text.includes(home) ? text.trimEnd() : [])),
];
const at = new Date().toISOString();
const recording = relocate({ home, at, hashed, files: Object.fromEntries(files) }, { home: "/home/dev", at });
writeFileSync(PLUGINS_FIXTURE, `${JSON.stringify(recording, null, 1)}\n`);
