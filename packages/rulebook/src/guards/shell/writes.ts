// Which files a shell command writes, as far as its words say.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { ShellCommand } from "./script.ts";
import { resolveWord } from "./state.ts";
import { foundBy, programOf } from "./wrappers.ts";

export interface Write {
  /** Absolute. It may hold the shell's wildcards. */
  path: string;
  /** Only `put` can create the file. `remove` takes a folder's contents too, and `unlink` does not. */
  kind: "change" | "put" | "unlink" | "remove";
}

type Writer = (words: string[], cwd: string) => Write[];

const as = (kind: Write["kind"], paths: string[]) => paths.map((path) => ({ path, kind }));

/** The words that are neither flags nor the values of the flags that fit `valued`. */
function operandsOf(words: string[], valued?: RegExp): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const isOperand = (word: string, index: number) =>
    index > end || (index < end && word[0] !== "-" && !valued?.test(words[index - 1] ?? ""));
  return words.filter(isOperand).filter(Boolean);
}

function valueAfter(words: string[], flag: RegExp): string | undefined {
  const attached = words.find((word) => word.includes("=") && flag.test(word.split("=")[0] as string));
  return attached?.slice(attached.indexOf("=") + 1) ?? words.find((_, at) => flag.test(words[at - 1] ?? ""));
}

const remove: Writer = (words) =>
  as(words.some((word) => /^(?:-[a-z]*r|--recursive)/i.test(word)) ? "remove" : "unlink", operandsOf(words));
const put =
  (valued?: RegExp): Writer =>
  (words) =>
    as("put", operandsOf(words, valued));
const putValueOf =
  (flag: RegExp): Writer =>
  (words) =>
    as("put", [valueAfter(words, flag) ?? []].flat());

/** The files that a copy to `target` makes. If it may be either a file or a folder, both readings count. */
function copiesOf(sources: string[], target: string, cwd: string): string[] {
  const inside = sources.map((source) => join(target, basename(source)));
  const path = resolveWord(cwd, target);
  if (sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target) || existsSync(`${path}/`)) return inside;
  return existsSync(path) || basename(path).includes(".") ? [target] : [target, ...inside];
}

const transfer =
  (removesSources: boolean, valued = /^(?:-t|--target-directory)$/): Writer =>
  (words, cwd) => {
    const sources = operandsOf(words, valued);
    const folder = valueAfter(words, /^(?:-t|--target-directory)$/);
    const target = folder ?? sources.pop();
    if (!target || sources.length === 0) return [];
    return [
      ...as("put", copiesOf(sources, folder ? `${folder}/` : target, cwd)),
      ...as("remove", removesSources ? sources : []),
    ];
  };

/** The first operand is the script, unless a flag gave one. */
const inPlace =
  (flag: RegExp, scriptFlag: RegExp): Writer =>
  (words) => {
    if (!words.some((word) => flag.test(word))) return [];
    const hasScript = words.some((word) => scriptFlag.test(word.split("=")[0] as string));
    return as("change", operandsOf(words, scriptFlag).slice(hasScript ? 0 : 1));
  };

const sed = inPlace(/^(?:-[nErsuz]*i|--in-place)/, /^(?:-[nErsuz]*[ef]|--expression|--file)$/);

/** PowerShell's parameters that take a value. Any other is a switch. */
const CMDLET_VALUED = /^-(?:\w*path|destination|\w*name|value|encoding|itemtype|filter|\w+clude|\w+action)$/i;

/** Hands a cmdlet's paths, named or not, to the writer of the program that does the same. */
const cmdlet =
  (writer: Writer, most = Infinity): Writer =>
  (words, cwd) => {
    const named = (flag: RegExp) => [valueAfter(words, flag) ?? []].flat();
    const paths = [...named(/^-\w*path$/i), ...operandsOf(words, CMDLET_VALUED), ...named(/^-destination$/i)];
    const switches = words.filter((word) => /^-recurse$/i.test(word));
    return words.some((word) => /^-whatif$/i.test(word))
      ? []
      : writer([...switches, ...paths.slice(0, most)], cwd);
  };
const setContent = cmdlet(put(), 1);

const WRITERS = new Map<string, Writer>(
  Object.entries({
    rm: remove,
    rmdir: remove,
    unlink: remove,
    mv: transfer(true),
    cp: transfer(false),
    ln: transfer(false),
    install: transfer(false, /^-[tmog]$/),
    find: (words) => as("unlink", words.includes("-delete") ? foundBy(words) : []),
    tee: put(),
    touch: put(/^-[rdt]$/),
    truncate: put(/^-[rs]$/),
    dd: (words) =>
      as(
        "put",
        words.flatMap((word) => /^of=(.+)/.exec(word)?.[1] ?? []),
      ),
    curl: putValueOf(/^(?:-[a-zA-Z]*o|--output)$/),
    wget: putValueOf(/^(?:-[a-z]*O|--output-document)$/),
    sed,
    gsed: sed,
    perl: inPlace(/^-[\dpnalw]*i/, /^-[\dpnalw]*[eE]$/),
    "set-content": setContent,
    "add-content": setContent,
    "clear-content": setContent,
    "out-file": setContent,
    "tee-object": setContent,
    "new-item": setContent,
    "remove-item": cmdlet(remove),
    del: cmdlet(remove),
    "rename-item": cmdlet((words) => as("remove", words), 1),
    "move-item": cmdlet(transfer(true)),
    "copy-item": cmdlet(transfer(false)),
  } satisfies Record<string, Writer>),
);

/** Git's own ways to overwrite a file. */
const GIT_WRITERS = new Map<string, Writer>([
  [
    "checkout",
    (words, cwd) => {
      if (words.includes("--")) return as("change", words.slice(words.indexOf("--") + 1));
      // A word that names no file is a branch.
      return as(
        "change",
        operandsOf(words, /^-[bB]$/).filter((word) => existsSync(resolveWord(cwd, word))),
      );
    },
  ],
  [
    "restore",
    (words) => {
      const has = (flag: RegExp) => words.some((word) => flag.test(word));
      const onlyUnstages = has(/^(?:-S|--staged)$/) && !has(/^(?:-W|--worktree)$/);
      return onlyUnstages ? [] : as("change", operandsOf(words, /^(?:-s|--source)$/));
    },
  ],
]);

/** Git's subcommand and its words, and the folder that `-C` moves it to. */
export function readGit({ words, cwd }: ShellCommand): { cwd: string; words: string[] } | undefined {
  const [name, ...rest] = words.map(({ value }) => value);
  if (programOf(name) !== "git") return undefined;
  let folder = cwd;
  while (rest[0]?.startsWith("-")) {
    const flag = rest.shift();
    if (flag === "-C") folder = resolveWord(folder, rest.shift() ?? ".");
    else if (flag === "-c") rest.shift();
  }
  return { cwd: folder, words: rest };
}

export function writesOf(command: ShellCommand): Write[] {
  const git = readGit(command);
  const [name, ...words] = git?.words ?? command.words.map(({ value }) => value);
  const leavesFiles = git && words.some((word) => /^(?:--cached|--dry-run|-n)$/.test(word));
  const writer = (git && GIT_WRITERS.get(name ?? "")) || WRITERS.get(programOf(name));
  const written = leavesFiles ? [] : (writer?.(words, git?.cwd ?? command.cwd) ?? []);
  const from = (cwd: string) => (write: Write) => ({ ...write, path: resolveWord(cwd, write.path) });
  return [
    ...as("put", command.outputs).map(from(command.cwd)),
    ...written.map(from(git?.cwd ?? command.cwd)),
  ];
}
