import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPackages, isInstalled, markInstalled } from "./pinned-install.mjs";

const FOLDER = fileURLToPath(new URL("../nodes", import.meta.url));

/** The program of a Node that `nodes/package.json` names. */
export const pinnedNode = (name) => join(FOLDER, "node_modules", name, "bin", "node");

export async function installNodes() {
  if (isInstalled(FOLDER)) return;
  await installPackages(FOLDER, "--no-bin-links");
  markInstalled(FOLDER);
}
