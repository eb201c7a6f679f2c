import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { fingerprint } from "./fingerprint.ts";
import type { Scope } from "./scope.ts";
import type { Digest, HistoryFile } from "./source.ts";

/** Raise this when the same file would give another digest, by a change here or in redaction. */
const VERSION = 5;

type Entries = Map<string, { signature: string; digest: Digest }>;

interface Cache {
  digestOf(file: HistoryFile): Promise<Digest>;
  /** Keeps the digests that were asked for and forgets the rest. */
  save(): void;
}

export function openCache(path: string | undefined, scope: Scope): Cache {
  if (!path) return { digestOf: async (file) => file.read(), save() {} };
  const stored = load(path, scope);
  const used: Entries = new Map();
  let changed = false;
  return {
    async digestOf(file) {
      let entry = stored.get(file.path);
      if (entry?.signature !== file.signature) {
        entry = { signature: file.signature, digest: await file.read() };
        changed = true;
      }
      used.set(file.path, entry);
      return entry.digest;
    },
    save() {
      if (changed || used.size !== stored.size) store(path, scope, used);
    },
  };
}

const headerOf = ({ roots }: Scope) => ({ version: VERSION, projects: roots ?? "all" });

/** The checksum vouches for the line, which can then be trusted without a schema. */
function lineOf(value: unknown): string {
  const json = JSON.stringify(value);
  return `${fingerprint([json])} ${json}\n`;
}

/** A header, and then an entry on each line. A damaged line only costs its file another reading. */
function load(path: string, scope: Scope): Entries {
  try {
    const [header, ...lines] = readFileSync(path, "utf8").split("\n");
    if (`${header}\n` !== lineOf(headerOf(scope))) return new Map();
    return new Map(
      lines.flatMap((line) => {
        const json = line.slice(line.indexOf(" ") + 1);
        return line.startsWith(`${fingerprint([json])} `) ? [JSON.parse(json)] : [];
      }),
    );
  } catch {
    return new Map();
  }
}

/** Line by line, since the whole text of a long history would raise the peak memory by a tenth. */
function store(path: string, scope: Scope, entries: Entries): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, lineOf(headerOf(scope)), { mode: 0o600, fsync: false });
    const file = openSync(path, "a");
    try {
      for (const entry of entries) appendFileSync(file, lineOf(entry));
    } finally {
      closeSync(file);
    }
  } catch {
    // Without its cache the next harvest is slower, and no less right.
  }
}
