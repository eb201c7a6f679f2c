// Tells a command's flags from its operands. No shell knows that, so this follows the common conventions.
import { SPELLINGS } from "./spellings.ts";
import { BUILT_IN, programOf, type Word } from "./wrappers.ts";

export interface Operand {
  value: string;
  /** It stands right after a flag, so it may be that flag's value. */
  followsFlag: boolean;
}

export interface Arguments {
  program: string;
  /** Each flag in all its spellings. `-rf` is two flags. */
  flags: string[];
  operands: Operand[];
}

/** Programs whose long flags have one dash, as in `find -delete`. */
const ONE_DASH = /^(?:find|go|java|terraform|tofu|ffmpeg|xcodebuild|openssl)$/;
/** PowerShell's own commands, whose flags have one dash and any letter case. */
const CMDLET = /^(?:get|set|add|new|remove|move|copy|rename|clear|out|invoke|start|stop)-\w+$/;
/** These pass what follows `--` on to a script, as flags. */
const FORWARDS_FLAGS = /^(?:npm|pnpm|yarn|bun|cargo|mise)$/;
/** Flags whose value is prose or a search, and so neither a flag nor an operand. */
const TAKES_TEXT = /^--(?:message|body|title|description|grep)$/;
const GIT_MESSAGE = /^(-[a-z]*?m)(.*)$/s;
/** Git's own flags, before the subcommand, that take a value. */
const GIT_VALUED = ["-C", "-c", "--git-dir", "--work-tree", "--namespace"];

export function readArguments([name, ...words]: Word[]): Arguments {
  const program = programOf(name?.value);
  const flags: string[] = [];
  const operands: Operand[] = [];
  let [followsFlag, flagsHaveEnded] = [false, false];
  for (let index = 0; index < words.length; index++) {
    const { value, quoted } = words[index] as Word;
    const isGitOption = program === "git" && operands.length === 0;
    if (value === "--" && !flagsHaveEnded) {
      [followsFlag, flagsHaveEnded] = [false, !FORWARDS_FLAGS.test(program)];
      if (flagsHaveEnded) flags.push(value);
    } else if (flagsHaveEnded || !/^-./.test(value) || (quoted && (followsFlag || /\s/.test(value)))) {
      operands.push({ value, followsFlag });
      followsFlag = false;
    } else {
      const takesMessage = program === "git" && /^(?:commit|tag|merge|stash)$/.test(operands[0]?.value ?? "");
      const message = takesMessage ? GIT_MESSAGE.exec(value) : null;
      const [flag = "", ...attached] = (message?.[1] ?? value).split("=");
      flags.push(...splitFlag(program, flag));
      const takesText = message ? message[2] === "" : TAKES_TEXT.test(value);
      if (takesText) index++;
      else if (attached.length > 0 && !TAKES_TEXT.test(flag))
        operands.push({ value: attached.join("="), followsFlag: true });
      const isComplete = takesText || attached.length > 0 || flag.startsWith("--no-");
      followsFlag = isGitOption ? GIT_VALUED.includes(value) : !isComplete;
    }
  }
  return respell({ program, flags, operands });
}

function splitFlag(program: string, flag: string): string[] {
  if (CMDLET.test(program)) return [flag.toLowerCase()];
  if (ONE_DASH.test(program)) return [flag.replace(/^--/, "-")];
  // A value may follow the last letter at once, as in `sed -i.bak`.
  const letters = /^-([a-z\d]+)(?:$|[./])/i.exec(flag)?.[1];
  return letters ? [...letters].map((letter) => `-${letter}`) : [flag];
}

/** Whether a package manager runs this script with or without `run`. */
const needsNoRun = (program: string, script = "run") =>
  program === "npm"
    ? /^(?:test|start)$/.test(script)
    : /^(?:pnpm|yarn)$/.test(program) && !BUILT_IN.test(script);

function respell({ program, flags, operands }: Arguments): Arguments {
  const first = operands.find(({ followsFlag }) => !followsFlag) ?? operands[0];
  const spellings = new Map(
    Object.entries({ ...SPELLINGS.get(program), ...SPELLINGS.get(`${program} ${first?.value}`) }),
  );
  const usual = (word: string) => spellings.get(word) ?? word;
  const everySpelling = (flag: string) => [
    usual(flag),
    ...[...spellings.keys()].filter((other) => usual(other) === usual(flag)),
  ];
  const isPush = program === "git" && first?.value === "push";
  // The refspec `+topic:main` forces a push to `main`.
  const isForced = isPush && operands.some(({ value }) => value.startsWith("+"));
  return {
    program,
    flags: [...flags, ...(isForced ? ["+"] : [])].flatMap(everySpelling),
    operands: operands.flatMap((each, index) => {
      if (each !== first)
        return isPush ? { ...each, value: each.value.replace(/^\+?(?:[^:@]+:(?!\/))?/, "") } : each;
      const isSpare = each.value === "run" && needsNoRun(program, operands[index + 1]?.value);
      return isSpare ? [] : { ...each, value: usual(each.value) };
    }),
  };
}
