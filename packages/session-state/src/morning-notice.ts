import { existsSync, mkdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Environment, projectStateFolder } from "./folders.ts";

const VERSION = 1;

export const morningNoticeFile = (env: Environment, project: string) =>
  join(projectStateFolder(env, project), "morning-notice.json");

/** Leaves one line for the project's next session, in place of any earlier one. `undefined` withdraws it. */
export function setMorningNotice(
  env: Environment,
  project: string,
  text: string | undefined,
  { announcesRules = false } = {},
): void {
  const path = morningNoticeFile(env, project);
  if (text === undefined) {
    rmSync(path, { force: true });
    return;
  }
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, JSON.stringify({ version: VERSION, text, announcesRules }), { mode: 0o600 });
}

/**
 * The waiting line, for one caller only: of two sessions that start together, one fails to remove it.
 * A line that announces rules is dropped if the user has settled them all since.
 */
export function takeMorningNotice(
  env: Environment,
  project: string,
  isAnyPending = () => true,
): string | undefined {
  const path = morningNoticeFile(env, project);
  if (!existsSync(path)) return undefined;
  try {
    const stored = readFileSync(path, "utf8");
    unlinkSync(path);
    const { version, text, announcesRules } = JSON.parse(stored);
    if (announcesRules && !isAnyPending()) return undefined;
    return version === VERSION && typeof text === "string" ? text : undefined;
  } catch {
    return undefined;
  }
}
