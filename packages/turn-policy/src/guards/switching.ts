import { basename, dirname, join } from "node:path";
import { bookPaths } from "@ochre/rulebook";
import { type ReadCall, readAcceptedGuards, sharedGuardsPath } from "@ochre/rulebook/guards";
import { type Environment, ochreStateFolder } from "@ochre/session-state";

type Place = { project: string; env: Environment };

const OCHRE = /(?:^|\/)(?:ochre|skillopt-sleep|sleep\.sh)(?:\.mjs|\.cmd)?$/;
const GUARD_ID = /^(?:--\w+=)?g[a-z\d]{6}(?:-\d+)?$/i;
const READING = ["list", "show", "test", "help"];

/** Whether the agent's call would switch a guard on or off, or pause one: by a command, or by writing their files. */
export function switchesGuards({ actions }: ReadCall, place: Place): boolean {
  const shared = sharedGuardsPath(place.project);
  const files = [shared, dirname(shared), ...Object.values(bookPaths(place))];
  const isOurs = (path: string) =>
    files.includes(path) || path.startsWith(join(ochreStateFolder(place.env), "guard-"));
  return actions.some(
    ({ command, writes }) =>
      writes.some(({ path }) => isOurs(path)) ||
      changesGuards(command?.words.map(({ value }) => value) ?? [], place),
  );
}

function changesGuards(all: string[], place: Place): boolean {
  const [program = "", ...words] = basename(all[0] ?? "") === "node" ? all.slice(1) : all;
  if (!OCHRE.test(program) || words.includes("--help") || words.includes("-h")) return false;
  // What is taken back may be a guard.
  if (words.slice(0, 2).includes("undo")) return readAcceptedGuards(place).length > 0;
  const [group, action = "list"] = words;
  const operands = words.filter((word) => !/^--(?:json|project)\b/.test(word));
  if (READING.includes(action) || operands.length < 2) return false;
  if (group === "guard") return words.some((word) => /^(?:add|remove|pause|resume)$/.test(word));
  return (
    /^(?:rules|review|sleep|adopt)$/.test(group ?? "") && words.slice(1).some((word) => GUARD_ID.test(word))
  );
}
