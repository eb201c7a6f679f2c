import { HINT, isSecret, isSecretField, kindOf } from "./names.ts";
import { endOf, lineBefore, type Rule, type Span } from "./rule.ts";
import {
  isCacheKey,
  isExpression,
  isOrdinaryWord,
  isRandom,
  isUnlikeWord,
  secretAt,
  type Value,
} from "./values.ts";

function valueOfName(name: string, text: string, at: number, literal: boolean): Value | undefined {
  const kind = kindOf(name);
  if (!kind) return undefined;
  return secretAt(
    text,
    at,
    (value) => isSecret(kind, value, literal) && !(kind === "maybe" && isCacheKey(text, value)),
  );
}

const YAML_LINE = /\r?\n([ \t]*)[^\r\n]+/y;
const SHELL_WORD = /[!-~]*/y;
const REST_OF_LINE = /(?: [^\s#,;|&][^\s,]*){1,12}(?=[ \t]*(?:[\r\n]|$| #))/y;

function yamlBlock(text: string, at: number, indent: number): Span | undefined {
  let span: Span | undefined;
  YAML_LINE.lastIndex = at;
  for (let line = YAML_LINE.exec(text); line; line = YAML_LINE.exec(text)) {
    const depth = line[1]?.length ?? 0;
    if (depth <= indent) break;
    span = { start: span?.start ?? text.indexOf("\n", line.index) + 1 + depth, end: endOf(line) };
  }
  return span;
}

/** Several words are a passphrase, even after a common one, in indented YAML or where they make no sentence. */
function passphraseAt(text: string, at: number, before: string): Value | undefined {
  const words = /^[a-z]+(?: [a-z\d]+){2,8}(?=[\r\n]|$)/.exec(text.slice(at, at + 120))?.[0].split(" ");
  if (!words || !/^ *$/.test(before)) return undefined;
  const marksSentence = (word: string, index: number) =>
    word.length < 3 || (index > 0 ? isOrdinaryWord(word) : /^(?:must|should|please)$/.test(word));
  return before || (words.length > 3 && !words.some(marksSentence)) ? secretAt(text, at) : undefined;
}

/** No call or index ends its line with the bracket still open. */
const UNCLOSED = /^[\w.]+[([]\w[^\s()[\]{,]*(?:[\r\n]|$)/;

function locateAssigned(match: RegExpExecArray, text: string): Span | undefined {
  const [, whole = "", separator = ""] = match;
  const name = whole.replace(/^n(?=[A-Z]{2})/, "");
  const kind = kindOf(name);
  if (!kind) return undefined;
  const at = endOf(match);
  const before = lineBefore(text, match.index);
  const after = text.slice(at, at + 120);
  if (/^[A-Z][A-Za-z]+(?:\.[A-Z]\w+)+[,;)]/.test(after)) return undefined;
  // `${TOKEN:+set}`, `${TOKEN:?message}` and `${TOKEN:0:8}` give the variable no value.
  if (before.endsWith("${") && /^:(?:[+?]| ?-?\d{1,2}[:}])/.test(separator + after)) return undefined;
  // Backticks in a shell run a command.
  if (/^=`[a-z][\w./-]* [^`]+`/.test(separator + after)) return undefined;
  const block = /^[|>][+-]?(?=\r?\n)/.exec(after);
  if (block) return kind === "maybe" ? undefined : yamlBlock(text, at + block[0].length, before.length);
  if (separator === "= " && /^[\w.-]+=/.test(after)) return undefined;
  // In `"Password: " + input`, the quote closes the label.
  if (/^["'`](?:[\s,;)]|$)/.test(after) && !/^(["'`])[^"'`\s]+\1/.test(after)) return undefined;
  const isShell = separator === "=" && (/^[A-Z\d_]+$|^-/.test(name) || /[?&;]$/.test(before));
  const value =
    valueOfName(name, text, at, isShell || UNCLOSED.test(after)) ??
    (kind === "password" ? passphraseAt(text, at, before) : undefined);
  if (!value || (name === "PASS" && separator !== "=") || (name === "PWD" && value.text.startsWith("/")))
    return undefined;
  // In "the tests pass: `npm test`" the word is a verb.
  if (
    /^pass$/i.test(name) &&
    /[a-z] $/.test(before) &&
    (value.text.includes(" ") || isExpression(value.text))
  )
    return undefined;
  const isGlued = value.quoted && /^["'][\w"']/.test(text.slice(value.end, value.end + 2));
  if (isShell && (!value.quoted || isGlued) && /^\s*(?:export )?$/.test(before)) {
    // On a line of its own, as in a .env file, punctuation is part of the value.
    SHELL_WORD.lastIndex = value.end;
    return { start: at, end: value.end + (SHELL_WORD.exec(text)?.[0].length ?? 0) };
  }
  if (value.quoted || isShell || value.text.includes("[REDACTED]")) return value;
  if (
    !isUnlikeWord(value.text) &&
    /^[A-Za-z]+[,;)]/.test(after) &&
    /\(|\b(?:const|let|var) |\b(?:this|self)\./.test(before + name)
  )
    return undefined;
  if (/\b(?:const|let|var) $/.test(before) && !isRandom(value.text)) return undefined;
  const startsSentence = /^[A-Za-z]+(?: [a-z]+){2}/.test(after) && /[A-Za-z] $/.test(before);
  if (startsSentence && !isUnlikeWord(value.text) && !/\b(?:my|the|with|and|db|root|admin) $/i.test(before))
    return undefined;
  // A plain YAML or INI value runs to the end of its line.
  REST_OF_LINE.lastIndex = value.end;
  const rest =
    kind === "password" && /^[\s-]*$/.test(before) && !isUnlikeWord(value.text) && REST_OF_LINE.exec(text);
  return rest ? { start: value.start, end: endOf(rest) } : value;
}

const locateNamed: Rule["locate"] = (match, text) => valueOfName(match[1] ?? "", text, endOf(match), true);

/** Values that are secret because of the name they are given. */
export const assignmentRules: Rule[] = [
  {
    hint: HINT,
    pattern:
      /(?<![\w.-])([\w.-]+)(?:\\{0,7}["'`]\]?|\*\*)?((?:: ?(?:str|string|String|&str)(?= ?=)| string(?= ?=))?[ \t]{0,40}(?:=>|[:?]=|={2,3}(?= ?["'])|=(?!=)|(?<=[A-Z]{4})=(?==[^\s=]{8})|:(?!:|\/\/|-)|：|＝)(?:\*\*(?= ))?[ \t]{0,40}(?:\r?\n[ \t]{1,40}(?=["'][^\n]{1,200}["'][,;}]?(?:[\r\n]|$))(?!["'][\w-]{1,80}["']:))?)/g,
    locate: locateAssigned,
  },
  {
    hint: HINT,
    pattern:
      /<([\w:.-]{1,60})(?: [^<>]{0,100})?>\s{0,40}(?:<!\[CDATA\[)?([^<]+?)(?=(?:\]\]>)?\s{0,40}<\/\1>)/g,
    locate(match) {
      const [, name = "", value = ""] = match;
      return isSecretField(name, value)
        ? { start: endOf(match) - value.length, end: endOf(match) }
        : undefined;
    },
  },
  // Kubernetes `name:` and `value:` pairs, and their XML and JSON equivalents.
  {
    hint: /value/i,
    pattern:
      /\b(?:name|key)["']?[:=] ?["']?([\w.-]{1,80})["']?,?\s{1,40}["']?value["']?[:=] ?(?![A-Za-z]+,)/gi,
    locate: locateNamed,
  },
  // `define('DB_PASSWORD', '…')`, `getenv("TOKEN", "…")`, `setPassword("…")` and `${TOKEN:-…}`.
  { hint: HINT, pattern: /(?:\(|(?=["']--))["']([\w.-]{1,80})["'], ?(?=["'][^-])/g, locate: locateNamed },
  { hint: HINT, pattern: /\.((?:set|with)[A-Z]\w{1,40}|password)\((?=["'])/g, locate: locateNamed },
  { hint: HINT, pattern: /\$\{(\w{1,80}):?-/g, locate: locateNamed },
  // The fallback for a variable that is not set, as in `env.API_KEY || "…"`.
  {
    hint: HINT,
    pattern: /\b([A-Z][A-Z\d_]{2,80})(?:["'][)\]])? (?:\|\||\?\?|or|\{) (?=["'])/g,
    locate: locateNamed,
  },
  // A Terraform variable's default.
  { hint: HINT, pattern: /\bvariable "(\w{1,80})" \{[^{}]{0,300}?\bdefault {1,20}= /g, locate: locateNamed },
  // A row of a Markdown table.
  {
    hint: HINT,
    pattern: /(?<=^|\s|\\n)\| {0,40}([\w.-]{1,80}) {0,40}\| {0,40}/g,
    locate: (match, text) => {
      const value = valueOfName(match[1] ?? "", text, endOf(match), false);
      return value && isUnlikeWord(value.text) ? value : undefined;
    },
  },
  // A space as separator: long flags, Dockerfiles, configuration commands and Redis.
  {
    hint: HINT,
    pattern:
      /(?:(?<![\w-])(?=--[a-z]|-(?:store|key)pass|-Password|requirepass|masterauth)(?!--no-|--ask-)|\b(?:ENV|set -[gU]?x|setx?|setenv|#?define) )([\w.:/-]{2,80})[ \t]{1,8}(?![-=|<>])/g,
    locate: locateNamed,
  },
];
