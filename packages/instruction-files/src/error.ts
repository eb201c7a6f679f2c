import { statSync } from "node:fs";

/**
 * - `not_text`: not a regular file, or not UTF-8.
 * - `too_large`: past the size limit.
 * - `outside`: the path's real location is not in the folder it must stay in.
 * - `read_only`: the file may not be written.
 * - `locked`: another process holds the lock, or took it over.
 * - `damaged_block`: it is unclear where a managed block starts or ends.
 */
export type InstructionFileErrorCode =
  "not_text" | "too_large" | "outside" | "read_only" | "locked" | "damaged_block";

/** A refusal. The message names the cause and the next step. */
export class InstructionFileError extends Error {
  override readonly name = "InstructionFileError";
  readonly code: InstructionFileErrorCode;

  constructor(code: InstructionFileErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Runs an edit of a file's text, and adds the file's name to any refusal. */
export function inFile<T>(path: string, edit: () => T): T {
  try {
    return edit();
  } catch (error) {
    if (!(error instanceof InstructionFileError)) throw error;
    throw new InstructionFileError(error.code, `${path}: ${error.message}`, { cause: error });
  }
}

/** For `.catch`: a path that is not there gives `undefined`, and every other failure stays one. */
export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
  throw error;
}

/** The same for a synchronous call. A look at a file's details is far quicker that way than through the thread pool. */
export function unlessMissing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    return ignoreMissing(error as NodeJS.ErrnoException);
  }
}

export const statOf = (path: string) => unlessMissing(() => statSync(path, { throwIfNoEntry: false }));

/** Runs a step that adds to a folder. If that is not allowed, as in a sandbox, the refusal says so. */
export async function inFolder<T>(folder: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    const { code = "", syscall } = cause as NodeJS.ErrnoException;
    // Making several folders on a read-only disk fails as if the parent were missing.
    if (!["EACCES", "EPERM", "EROFS"].includes(code) && !(code === "ENOENT" && syscall === "mkdir"))
      throw cause;
    const message = `${folder} is read-only here. Make it writable, or run this outside the sandbox.`;
    throw new InstructionFileError("read_only", message, { cause });
  }
}
