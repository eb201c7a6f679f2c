/** Other spellings of the same word, by program or by program and subcommand. */
export const SPELLINGS = new Map<string, Record<string, string>>([
  ["rm", { "-R": "-r", "--recursive": "-r", "--force": "-f" }],
  ["git", { "--force": "-f" }],
  ["git commit", { "-n": "--no-verify", "-a": "--all" }],
  ["git add", { "-A": "--all" }],
  ["git push", { "-d": "--delete", "+": "-f" }],
  ["sed", { "--in-place": "-i" }],
  ["docker compose", { "--volumes": "-v" }],
  ["npm", { "--global": "-g", i: "install", t: "test", add: "install" }],
  ["pnpm", { "--global": "-g", i: "install" }],
]);

let families: Map<string, string[]> | undefined;

/** A word, and all that any program takes in its place. */
export function spellingsOf(word: string): string[] {
  if (!families) {
    families = new Map();
    for (const [other, usual] of [...SPELLINGS.values()].flatMap((each) => Object.entries(each))) {
      const family = families.get(usual) ?? [usual];
      family.push(other);
      families.set(usual, family).set(other, family);
    }
  }
  return families.get(word) ?? [word];
}
