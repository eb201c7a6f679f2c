import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { fingerprint } from "./fingerprint.ts";
import type { Scope } from "./scope.ts";
import type { Digest, HistoryFile } from "./source.ts";

/** Raise this when the same file would give another digest, by a change here or in redaction. */
const VERSION = 4;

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

/** The first line. It vouches for the second, which can then be trusted without a schema. */
function headerFor(scope: Scope, body: Buffer): string {
  return JSON.stringify({ version: VERSION, projects: scope.roots ?? "all", checksum: fingerprint(body) });
}

function load(path: string, scope: Scope): Entries {
  try {
    const bytes = readFileSync(path);
    const split = bytes.indexOf("\n");
    const body = bytes.subarray(split + 1);
    return new Map(bytes.toString("utf8", 0, split) === headerFor(scope, body) ? JSON.parse(`${body}`) : []);
  } catch {
    return new Map();
  }
}

function store(path: string, scope: Scope, entries: Entries): void {
  // One string for a long history would raise the peak memory by a tenth, so each entry is encoded alone.
  const items = [...entries].map((entry, index) => Buffer.from((index ? "," : "") + JSON.stringify(entry)));
  // Every checksum is as long as any other, so an empty body's header keeps the place of the real one.
  const header = Buffer.from(`${headerFor(scope, Buffer.alloc(0))}\n`);
  const bytes = Buffer.concat([header, Buffer.from("["), ...items, Buffer.from("]")]);
  bytes.write(headerFor(scope, bytes.subarray(header.length)));
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, bytes, { mode: 0o600, fsync: false });
  } catch {
    // Without its cache the next harvest is slower, and no less right.
  }
}
