// Programs that run another command, which their arguments name.
import { fromPowerShell } from "./powershell.ts";

export interface Word {
  value: string;
  quoted?: boolean;
}

interface Wrapper {
  /** Its flags that take a value. */
  valued?: string;
  /** Operands of its own that come before the command, such as a time limit. */
  operands?: number;
  /** Flags with which it runs nothing. */
  inert?: string;
}

const PACKAGE_RUNNER = { valued: "-p --package -w --workspace -F --filter -C --dir --cwd --prefix" };
const TIMEOUT = { valued: "-k -s --kill-after --signal", operands: 1 };
const UV = { valued: "--with --from -p --python --project --directory --extra --group" };

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    sudo: { valued: "-u -g -h -p -C -D -R -T -U --user --group", inert: "-l --list" },
    doas: { valued: "-u -C" },
    env: { valued: "-u -C --unset --chdir" },
    "cross-env": {},
    time: { valued: "-f -o --format --output" },
    timeout: TIMEOUT,
    gtimeout: TIMEOUT,
    flock: { valued: "-w -E --timeout", operands: 1 },
    nice: { valued: "-n --adjustment" },
    ionice: { valued: "-c -n" },
    stdbuf: { valued: "-i -o -e" },
    watch: { valued: "-n --interval" },
    xargs: { valued: "-a -d -E -I -J -L -n -P -s --max-args --max-procs --delimiter" },
    command: { inert: "-v -V" },
    exec: { valued: "-a" },
    builtin: {},
    nohup: {},
    setsid: {},
    caffeinate: { valued: "-t -w" },
    corepack: {},
    source: {},
    ".": {},
    rtk: {},
    "rtk test": {},
    "rtk proxy": {},
    npx: PACKAGE_RUNNER,
    pnpx: PACKAGE_RUNNER,
    bunx: PACKAGE_RUNNER,
    "bun x": PACKAGE_RUNNER,
    "npm exec": PACKAGE_RUNNER,
    "pnpm exec": PACKAGE_RUNNER,
    "pnpm dlx": PACKAGE_RUNNER,
    "yarn exec": PACKAGE_RUNNER,
    "yarn dlx": PACKAGE_RUNNER,
    uvx: UV,
    "uv run": UV,
    "poetry run": {},
    "pipenv run": {},
    "bundle exec": {},
    "direnv exec": { operands: 1 },
  }),
);

/** These take the command after `--`. */
const AFTER_DASHES = /^(?:mise (?:exec|x)|op run|doppler run|dotenvx? .*)$/;
const SHELLS = /^(?:ba|z|da|k)?sh$/;
const WINDOWS_SHELLS = /^(?:pwsh|powershell|cmd)$/;
/** The subcommands of pnpm and Yarn that share a name with a program or a common script. Other words run that one. */
export const BUILT_IN = /^(?:run|install|add|rm|ln|link|unlink|patch|env|init|pack|publish|deploy|audit)$/;

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** A program's name, without its folder, extension or the version that `npx` takes. */
export const programOf = (word = "") =>
  word
    .slice(word.lastIndexOf("/") + 1)
    .replace(/(?:\.exe|\.cmd|(?<=.)@.*)$/i, "")
    .toLowerCase();

const lists = (flags: string | undefined, word: string) => flags?.split(" ").includes(word) ?? false;

/** The command that this one runs, with any assignments before it. Empty if it runs none. */
export function unwrap(words: Word[]): Word[] {
  const values = words.map(({ value }) => value);
  const program = programOf(values[0]);
  const after = (index: number) => (index < 0 ? [] : words.slice(index + 1));
  if (program === "find") {
    const command = after(values.findIndex((value) => /^-(?:exec|ok)(?:dir)?$/.test(value)));
    const end = command.findIndex(({ value }) => value === ";" || value === "+");
    const found = foundBy(values.slice(1)).map((value) => ({ value }));
    return (end < 0 ? command : command.slice(0, end)).flatMap((word) =>
      word.value === "{}" ? found : word,
    );
  }
  if (/^python[\d.]*$/.test(program)) return after(values.slice(0, skipFlags(values, 1, {})).indexOf("-m"));
  if (SHELLS.test(program)) {
    const { letters, operand } = readShellFlags(values);
    return /[cns]/.test(letters) ? [] : words.slice(operand);
  }
  if (AFTER_DASHES.test(`${program} ${values[1]}`)) return after(values.indexOf("--"));
  const at = skipFlags(values, 1, PACKAGE_RUNNER);
  const withSubcommand = WRAPPERS.get(`${program} ${values[at]}`);
  const wrapper = withSubcommand ?? WRAPPERS.get(program);
  if (!wrapper)
    return /^(?:pnpm|yarn)$/.test(program) && !BUILT_IN.test(values[at] ?? "") ? words.slice(at) : [];
  const start = skipFlags(values, withSubcommand ? at + 1 : 1, wrapper);
  if (values.slice(1, start).some((value) => lists(wrapper.inert, value))) return [];
  return words.slice(start + (wrapper.operands ?? 0));
}

function skipFlags(values: string[], start: number, { valued }: Wrapper): number {
  let index = start;
  while (values[index]?.startsWith("-")) index += lists(valued, values[index] as string) ? 2 : 1;
  return index;
}

/** What `find` finds, as far as its words say: the name that it looks for, in each folder where it starts. */
export function foundBy(values: string[]): string[] {
  const end = values.findIndex((value) => /^[-(!]/.test(value));
  const name = values.find((_, at) => values[at - 1] === "-name") ?? "{}";
  return (end > 0 ? values.slice(0, end) : ["."]).map((folder) => `${folder}/${name}`);
}

/** The letters of a shell's short flags, and where its first operand stands. */
function readShellFlags(values: string[]) {
  let operand = 1;
  while (values[operand]?.startsWith("-")) operand += /^-[a-z]*o$/i.test(values[operand] as string) ? 2 : 1;
  const short = values.slice(1, operand).filter((value) => /^-[a-z]/i.test(value));
  return { letters: short.join(""), operand };
}

/** The script that a shell or `eval` is given, as an argument or as its `input`. */
export function scriptOf(words: Word[], input: string | undefined): string | undefined {
  const values = words.map(({ value }) => value);
  const program = programOf(values[0]);
  if (program === "eval") return values.slice(1).join(" ");
  if (WINDOWS_SHELLS.test(program)) {
    const flag = values.findIndex((value) => /^(?:-c|-command|\/c)$/i.test(value));
    return flag < 0 ? undefined : fromPowerShell(values.slice(flag + 1).join(" "));
  }
  if (!SHELLS.test(program)) return undefined;
  const { letters, operand } = readShellFlags(values);
  if (letters.includes("n")) return undefined;
  if (letters.includes("c")) return values[operand];
  return letters.includes("s") || operand >= values.length ? input : undefined;
}
