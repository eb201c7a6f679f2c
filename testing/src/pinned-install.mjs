// A folder whose lockfile pins programs for the tests. A stamp says which lockfile its `node_modules` came from.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";

const stampOf = (folder) => join(folder, "node_modules", ".installed-from");
const readLockfile = (folder) => readFileSync(join(folder, "package-lock.json"), "utf8");

export const isInstalled = (folder) =>
  existsSync(stampOf(folder)) && readFileSync(stampOf(folder), "utf8") === readLockfile(folder);

/** Runs none of the packages' own scripts. */
export const installPackages = (folder, ...flags) =>
  execa("npm", ["ci", "--ignore-scripts", ...flags, "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: "inherit",
  });

export function markInstalled(folder) {
  mkdirSync(dirname(stampOf(folder)), { recursive: true });
  writeFileSync(stampOf(folder), readLockfile(folder));
}
