import { scanLines } from "../lines.ts";

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/;
const EVERY_FILE = /^(?:\*|\*\*|\*\*\/\*)$/;

export const withoutFrontMatter = (text: string) => text.replace(FRONT_MATTER, "");

/** Whether the front matter ties the file to certain paths. It is read without a YAML parser, for hooks' sake. */
export function isForSomePaths(text: string, key: "paths" | "applyTo"): boolean {
  const matter = FRONT_MATTER.exec(text)?.[1]?.replace(/\r|(?<=^|\s)#.*/g, "") ?? "";
  const value = new RegExp(`^${key}[ \\t]*:(.*(?:\\n(?:[ \\t-].*)?)*)`, "m").exec(matter)?.[1] ?? "";
  return value.split(/[\s,"'[\]]+/).some((glob) => glob !== "" && glob !== "-" && !EVERY_FILE.test(glob));
}

/** Without the comments that begin a line. Those inside a sentence or a code fence stay. */
export function withoutComments(text: string): string {
  if (!text.includes("<!--")) return text;
  let kept = "";
  let copied = 0;
  for (const line of scanLines(text).lines) {
    if (line.start < copied || line.fence || !/^ {0,3}<!--/.test(line.text)) continue;
    const close = text.indexOf("-->", line.start);
    if (close < 0) break;
    kept += text.slice(copied, line.start);
    copied = close + "-->".length;
  }
  return kept + text.slice(copied);
}

/** The lines outside code fences, with their code spans blanked. */
export function proseLines(text: string): string[] {
  return scanLines(text).lines.map((line) => (line.fence ? "" : line.text.replace(/(`{1,2})[^`]+\1/g, " ")));
}
