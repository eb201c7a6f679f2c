import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Turns a project's one entry, `id`, and its log row into `size` copies. Each gets its own ID, and `vary(text, n)`. */
export function fillStore(project, id, size, vary) {
  const copy = (template, n) =>
    vary(template.replace(id, `LRN-20250101-${String(n + 1).padStart(3, "0")}`), n);
  const copies = (template) => Array.from({ length: size }, (_, n) => copy(template, n)).join("");
  for (const [name, part] of [
    ["LEARNINGS.md", /\n<!-- entry .*/s],
    ["CHANGELOG.md", /^\{.*\n/m],
  ]) {
    const path = join(project, ".learnings", name);
    writeFileSync(path, readFileSync(path, "utf8").replace(part, copies));
  }
}
