import { type Dirent, readdirSync, statSync } from "node:fs";
import type { ConversationOptions } from "./entries.ts";
import type { Scope } from "./scope.ts";
import type { Recorded, Session } from "./session.ts";
import type { Host } from "./tools/index.ts";

export interface Skipped {
  /** Lines that are not a JSON object, or a message without its content. */
  malformed: number;
  /** Records of a type that the host is not known to write. */
  unknown: number;
  /** Lines over the size limit. */
  oversized: number;
  /** Files and folders that could not be read. */
  unreadable: number;
}

export const nothingSkipped = (): Skipped => ({ malformed: 0, unknown: 0, oversized: 0, unreadable: 0 });

/** A session as one file tells it, with what is needed to tell an original from its copies. */
export interface Sighting {
  session: Session;
  /** A `log` lists prompts only, and yields to any transcript that holds the same ones. */
  kind: "original" | "fork" | "log";
  createdAt: number;
}

/** All that is kept of a file. Plain, redacted data: it goes into the cache as it is. */
export interface Digest {
  sightings: Sighting[];
  headless: number;
  skipped: Partial<Skipped>;
}

export interface HistoryFile {
  path: string;
  /** The one session in it, where that is known without reading it. */
  sessionId?: string;
  /** Milliseconds. Nothing in the file is later. */
  modifiedAt: number;
  /** Changes whenever `read` would give another digest for the same scope. */
  signature: string;
  read(): Digest | Promise<Digest>;
  /** Whether it seems to be one session of the scope, without reading it through. */
  seemsInScope(): boolean;
}

/** Where the hosts keep their histories. A host whose place is not given has none. */
export interface Places {
  /** Holds `projects/` and `history.jsonl`. */
  claudeHome?: string;
  /** Holds `sessions/` and `archived_sessions/`. */
  codexHome?: string;
  /** The path of `opencode.db`. */
  opencodeDb?: string;
  /** opencode's global config folders, for the user's commands. A project's are found without this. */
  opencodeConfigs?: string[];
}

/** All that a program needs to know about one host's history. */
export interface Source {
  name: Host;
  title: string;
  /** The setting that says where the history is, under its names in `Places`, a config file and a command line. */
  place: {
    option: Exclude<keyof Places, "opencodeConfigs">;
    configKey: string;
    flag: string;
    description: string;
  };
  /** Where the host itself would look. `absolute` resolves a path, which may begin with `~`. */
  usualPlaces(env: Record<string, string | undefined>, absolute: (path: string) => string): Places;
  /** The files that may hold sessions of the scope, none of them read yet. */
  list(places: Places, scope: Scope, skipped: Skipped): Iterable<HistoryFile> | Promise<HistoryFile[]>;
  readConversation(
    session: Pick<Session, "id" | "cwd"> & { file: string },
    places: Places,
    options: ConversationOptions,
  ): Recorded[] | undefined | Promise<Recorded[] | undefined>;
}

export interface FileFacts {
  path: string;
  createdAt: number;
  modifiedAt: number;
  signature: string;
}

/** A file that the system let us open, but whose contents are of no use. */
export class UnreadableError extends Error {}

/** A missing path is no history; any other refusal by the system is counted. */
export function countFailure(error: unknown, skipped: Skipped): void {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!syscall && !(error instanceof UnreadableError)) throw error;
  if (code !== "ENOENT" && code !== "ENOTDIR") skipped.unreadable++;
}

export function listFolder(folder: string, skipped: Skipped): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    countFailure(error, skipped);
    return [];
  }
}

/** The file at `path`, or nothing when there is no regular file: opening a pipe would block. */
export function findFile(path: string, skipped: Skipped): FileFacts[] {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) {
      skipped.unreadable++;
      return [];
    }
    const signature = `${stats.size}:${stats.mtimeMs}`;
    return [{ path, signature, createdAt: stats.birthtimeMs, modifiedAt: stats.mtimeMs }];
  } catch (error) {
    countFailure(error, skipped);
    return [];
  }
}

export function historyFile(
  path: string,
  skipped: Skipped,
  read: (file: FileFacts) => Digest,
  seemsInScope: () => boolean,
): HistoryFile[] {
  return findFile(path, skipped).map((file) => ({ seemsInScope, read: () => read(file), ...file }));
}
