import { join } from "node:path";
import { copyOf, findPlugin } from "../assets.ts";
import { LAUNCHER, recordPieces } from "../node-launcher.ts";
import { opencodeFolder, opencodePlugin, ownOpencodeFolder, type Setup } from "../setup.ts";
import type { Target } from "./target.ts";

const LAUNCHERS = {
  ochre: '#!/bin/sh\nown=$(dirname "$0")/..\nexec "$own/scripts/node.sh" "$own/cli/ochre.mjs" "$@"\n',
  "ochre.cmd": '@node "%~dp0..\\cli\\ochre.mjs" %*\r\n',
};

/** opencode loads every script in `plugins`, so its configuration needs no edit and the rest lives elsewhere. */
export async function opencodeTarget(setup: Setup): Promise<Target> {
  const scope = opencodeFolder(setup);
  const source = findPlugin(setup.bundle);
  if (!source) return { scope, pieces: [], lacksAssets: true };
  const carried = join(source, "cli");
  const own = ownOpencodeFolder(setup);
  const launchers = Object.entries(LAUNCHERS).map(([name, content]) => ({
    kind: "file" as const,
    path: join(own, "bin", name),
    content,
    executable: true,
  }));
  const files = [
    ...(await copyOf(join(carried, "SKILL.md"), join(own, "SKILL.md"))),
    ...(await copyOf(join(carried, "bundle"), join(own, "cli"))),
    ...(await copyOf(join(carried, "opencode", "skills"), join(own, "skills"))),
    ...(await copyOf(join(source, LAUNCHER), join(own, LAUNCHER))),
    ...(await recordPieces(own, setup)),
    ...launchers,
  ];
  const entry = await copyOf(join(carried, "opencode", "bundle", "ochre.js"), opencodePlugin(setup));
  return { scope, pieces: [...files.map((file) => ({ ...file, copied: own })), ...entry] };
}
