/** What a guard stops. It has exactly one of `command`, `path` and `tool`. */
export interface Guard {
  /** The words of one command, such as `git push --force`. */
  command?: string;
  /** With `command`: words of which any one lets the command through, such as `--dry-run`. */
  except?: string;
  /** A glob for files that may not be written. */
  path?: string;
  /** A tool's name, in which `*` stands for any text. */
  tool?: string;
  /** With `path`: new files may be created, and changed in the same session. */
  existing?: boolean;
  /** Applies only while a branch of this name or glob is checked out. */
  branch?: string;
  /** Does not apply once this command has succeeded since the last edit. */
  unless?: string;
  /** What the agent is told to do instead. */
  message: string;
}

export const GUARD_FIELDS = [
  "command",
  "except",
  "path",
  "tool",
  "existing",
  "branch",
  "unless",
  "message",
] as const;

/** Whether two guards stop the same calls, whatever their messages. */
export const stopsTheSame = (one: Guard, other: Guard) =>
  GUARD_FIELDS.every((field) => field === "message" || one[field] === other[field]);

export const isSameGuard = (one: Guard, other: Guard) =>
  stopsTheSame(one, other) && one.message === other.message;

/** The guard as a plain rule, which is its text in the book and in instruction files. */
export function guardText({ command, except, path, tool, existing, branch, unless, message }: Guard): string {
  const write = existing ? `change existing files that match \`${path}\`` : `write to \`${path}\``;
  const action = command ? `run \`${command}\`` : tool ? `use the tool \`${tool}\`` : write;
  const words = except?.split(" ").map((word) => `\`${word}\``);
  const how = words ? ` without ${words.join(" or ")}` : "";
  const where = branch ? ` on the branch \`${branch}\`` : "";
  const when = unless ? ` unless \`${unless}\` has succeeded since the last edit` : "";
  return `Do not ${action}${how}${where}${when}. ${message}`;
}

/** Whether `text` fits a pattern in which `*` stands for any text. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    position = text.indexOf(piece, position);
    if (position < 0) return false;
    position += piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
