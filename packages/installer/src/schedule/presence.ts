import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInside, readTextFile, realLocation, updateTextFile } from "@ochre/instruction-files";
import * as z from "zod";
import { claudeHome, readInstalls } from "../hosts/claude-state.ts";
import { dataFolder, type Machine, opencodePlugin, ownOpencodeFolder } from "../setup.ts";
import { findPrograms } from "./environment.ts";
import { sleepFolder } from "./record.ts";

const commandsSchema = z.object({ version: z.literal(1), commands: z.array(z.string()) });

/** Lists the copies of the `ochre` command that have been used, such as npm's or a clone's. */
const commandsFile = (machine: Machine) => join(sleepFolder(machine), "commands.json");

/** Notes where the running command lies, so that a scheduled night can tell when it has been removed. */
export async function rememberCommand(machine: Machine): Promise<void> {
  const own = await ownCommands(machine, [join(machine.bundle, "ochre.mjs")]);
  const change = (text: string | undefined) => {
    const commands = [...new Set([...parseCommands(text), ...own])].filter((path) => existsSync(path));
    return `${JSON.stringify({ version: 1, commands }, null, 2)}\n`;
  };
  await updateTextFile(commandsFile(machine), change, { mode: 0o600 });
}

/** Whether the user still has a plugin or the command. */
export async function isOchrePresent(machine: Machine): Promise<boolean> {
  if (existsSync(opencodePlugin(machine))) return true;
  const remembered = await readTextFile(commandsFile(machine));
  // Without the list, a command that is not on PATH cannot be told from one that is gone.
  if (remembered === undefined) return true;
  if ((await ownCommands(machine, parseCommands(remembered))).length > 0) return true;
  return (await readInstalls(machine)).length > 0;
}

/** The commands that exist, among `paths` and on PATH. A plugin's copy is left out: it outlives the plugin. */
async function ownCommands(machine: Machine, paths: string[]): Promise<string[]> {
  const locate = (list: string[]) => Promise.all(list.map((path) => realLocation(path)));
  const copies = await locate([
    join(claudeHome(machine), "plugins"),
    join(dataFolder(machine), "marketplace"),
    ownOpencodeFolder(machine),
    sleepFolder(machine),
  ]);
  const found = await locate(
    [...paths, ...findPrograms(machine, "ochre")].filter((path) => existsSync(path)),
  );
  return found.filter((path) => !copies.some((folder) => isInside(folder, path)));
}

/** A damaged list is started afresh. */
function parseCommands(text = ""): string[] {
  try {
    return commandsSchema.parse(JSON.parse(text.trim())).commands;
  } catch {
    return [];
  }
}
