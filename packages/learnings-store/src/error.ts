/** `usage`: the request is malformed or names no entry. `refused`: it is well formed, and a guard stops it. */
export class LearningsError extends Error {
  override readonly name = "LearningsError";
  readonly code: "usage" | "refused";

  constructor(code: LearningsError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** Whether a write failed because the file or its folder may not be written, as in a sandbox. */
export function isReadOnly(error: unknown): boolean {
  const { code, syscall } = Object(error);
  return (
    ["EACCES", "EPERM", "EROFS", "read_only"].includes(code) || (code === "ENOENT" && syscall === "mkdir")
  );
}
