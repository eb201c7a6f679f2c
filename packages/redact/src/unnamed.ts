import { lineBefore, type Rule, tailOf } from "./rule.ts";

const HEX = /^(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{32}[\da-f]*$/i;
const REACH = 200;

/** A word such as `commit` or `sha256` that leads to the string, with no other call in between. */
const NAMES_A_HASH =
  /(?<![a-z])(?:git|commits?|sha\d{0,3}(?:sum)?|md5(?:sum)?|hash|digest|checksum|rev(?:ision)?|ref|checkout|etag)(?![a-z])\(?[^(,;]{0,30}$/i;
/** The name of the call whose arguments are still open. */
const OPEN_CALL = /(?<![\w.])([\w.]+)\((?:[^()]|\([^()]*\))*$/;
/** A call that compares or converts a value, or looks something up by it, rather than signing in with it. */
const TAKES_NO_KEY =
  /(?<![a-z])(?:commit|hash|ids?|uuid|int|trace|show|assert|expect|require|equals?|be|match|contains?)(?![a-z])/i;

const splitWords = (code: string) => code.replace(/(?<=[a-z])(?=[A-Z])/g, "_");

export const isHex = (run: string) => HEX.test(run.slice(0, REACH));

/** Changes case and mixes in digits more often than any identifier does. */
export function isGenerated(run: string): boolean {
  const start = run.slice(0, REACH);
  return /(?:[a-z][A-Z].*?){3}/.test(start) && /\d[A-Za-z]+\d/.test(start) && !/[a-z]{7}/.test(start);
}

export const followsHashName = (before: string) => NAMES_A_HASH.test(splitWords(before));

const keyTail: Rule["locate"] = (match) =>
  isHex(match[1] ?? "") || isGenerated(match[1] ?? "") ? tailOf(match) : undefined;

const LONG_RUN = /[A-Za-z\d]{20}/;

/** Keys that nothing names, known by their form and by the place where they stand. */
export const unnamedRules: Rule[] = [
  {
    // The whole of a quoted argument, as in `new Client("…")`.
    hint: LONG_RUN,
    pattern: /[(,]\s{0,40}b?\\?["'`]([\w+/-]{24,200}={0,2})(?=\\?["'`]\s{0,40}[,)])/g,
    locate(match, text) {
      const span = keyTail(match, text);
      const call = span && OPEN_CALL.exec(text.slice(Math.max(0, span.start - REACH), span.start))?.[1];
      const isKey = call && !TAKES_NO_KEY.test(splitWords(call));
      return isKey && !followsHashName(lineBefore(text, span.start)) ? span : undefined;
    },
  },
  {
    // What a command signs in with, or stores as a secret.
    hint: LONG_RUN,
    pattern:
      /(?:\b(?:login|add-authtoken) |(?:\bsecrets? set |--from-literal[= ])[\w.-]{1,80}=)["']?([\w+/.-]{24,200}={0,2})/g,
    locate: keyTail,
  },
  {
    // Some services take their key as the end of the URL, after the version.
    hint: LONG_RUN,
    pattern: /:\/\/[\w.-]{1,100}(?:\/ws)?\/v\d\/([\w-]{24,200})(?![\w/-]|\.\w)/g,
    locate: keyTail,
  },
];
