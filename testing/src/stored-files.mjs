import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const RELEASE_FIXTURE = new URL("../fixtures/release-0.1.0/files.json", import.meta.url);
export const PLUGINS_FIXTURE = new URL("plugins.json", RELEASE_FIXTURE);

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** How version 0.1.0 named a project's folder. It is spelled out so that a change in today's naming fails a test. */
function fnv1a(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

const namesOf = (home) => {
  const project = `${home}/shop`;
  return [home, home.replace(/[^A-Za-z0-9]/g, "-"), fnv1a(project), sha256(project)];
};

/**
 * Gives a recording, `{home, at, files: {path: {mode, text}}}`, as it would be if made in `home` at time `at`.
 * Its `hashed`, if any, are other texts whose hashes the files hold.
 */
export function relocate(recording, { home, at }) {
  const shift = Date.parse(at) - Date.parse(recording.at);
  const [before, after] = [namesOf(recording.home), namesOf(home)];
  const rename = (text) =>
    before.reduce((result, name, index) => result.replaceAll(name, after[index]), text);
  const redate = (text) =>
    text
      .replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z/g, (time, fraction) =>
        new Date(Date.parse(time) + shift)
          .toISOString()
          .replace(/\.\d{3}/, (digits) => (fraction ? digits : "")),
      )
      .replace(/\b1\d{12}\b/g, (time) => String(Number(time) + shift));
  const entries = Object.entries(recording.files);
  const moved = entries.map(([, { text }]) => redate(rename(text)));
  // Records hold the hashes of other files, and those files have just changed.
  const hashes = new Map(entries.map(([, { text }], index) => [sha256(text), sha256(moved[index])]));
  const hashed = (recording.hashed ?? []).map(rename);
  for (const [index, text] of hashed.entries()) hashes.set(sha256(recording.hashed[index]), sha256(text));
  const rehash = (text) => text.replace(/\b[\da-f]{64}\b/g, (hash) => hashes.get(hash) ?? hash);
  const files = entries.map(([path, { mode }], index) => [
    rehash(redate(rename(path))),
    { mode, text: rehash(moved[index]) },
  ]);
  return { home, at, hashed, files: Object.fromEntries(files) };
}

/** Fills a sandbox with what version 0.1.0 stored, as if it had been used there until `hoursAgo`. */
export const restoreRelease = (box, hoursAgo = 1) => restore(RELEASE_FIXTURE, box, hoursAgo);

/** Fills a sandbox with the Claude Code and opencode plugins as version 0.1.0 installed them. They do not run. */
export const restoreReleasedPlugins = (box) => restore(PLUGINS_FIXTURE, box, 1);

function restore(fixture, box, hoursAgo) {
  const at = new Date(Date.now() - hoursAgo * 3_600_000).toISOString();
  const { files } = relocate(JSON.parse(readFileSync(fixture, "utf8")), { home: box.home, at });
  for (const [name, { mode, text }] of Object.entries(files)) {
    const path = join(box.root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: Number.parseInt(mode, 8) });
  }
  return box;
}
