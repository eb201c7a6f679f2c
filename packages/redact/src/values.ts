import { lineBefore, type Span } from "./rule.ts";

export interface Value extends Span {
  /** The first characters only: enough to judge by, at a bounded cost. */
  text: string;
  quoted: boolean;
}

const PREVIEW = 120;
const OPENING = /^(?:[bruN]|\$)?("""|'''|\\{0,7}["'`]|[“‘「『【]|&quot;|\*\*(?=\w))/;
const FURTHER_LINES = /[\r\n][^"']{0,4000}(?=["'][,;]?(?:[\r\n]|$))/y;
const CLOSING: Record<string, string> = { "“": "”", "‘": "’", "「": "」", "『": "』", "【": "】" };

/** Punctuation ends a bare value only where something else plainly starts, as passwords hold it too. */
const BARE_END =
  /[\s，。；、！？（）”」]|(?<=[!-~])[\u4e00-\u9fff]|(?<=.)(?:[;&,](?:[A-Z]?[a-z_][a-z_-]{2,19}(?:[A-Z][a-z]{1,12}){0,3}|[A-Z_]{3,30})[=:]|&[a-z]{2}=)|(?=[,.;)}\\"'`])(?<![,.;)}\\])[,.;)}]{0,3}(?:\s|$|\\{0,7}["'`](?!\w)|,\\?")|\\[nr](?:[\w-]{1,40}[=:]|[\s\\"]|export |$)|<\/|\/>|\)\]\(/;

function lengthOfQuoted(rest: string, opening: string): number {
  const closing = CLOSING[opening] ?? opening;
  for (let index = 0; index < rest.length; index++) {
    if (rest.startsWith(closing, index)) {
      if (closing !== "'" || rest[index + 1] !== "'") return index;
      index++;
    } else if (rest[index] === "\\")
      index += opening.startsWith("\\") && rest.startsWith(`\\\\${closing}`, index) ? closing.length + 1 : 1;
    else if (/[\r\n]/.test(rest.charAt(index)) && !/^("""|''')/.test(opening)) return index;
  }
  return rest.length;
}

function read(text: string, at: number, limit: number): Value {
  const opening = OPENING.exec(text.slice(at, at + 9));
  const start = at + (opening?.[0].length ?? 0);
  const rest = text.slice(start, start + limit);
  const found = opening ? lengthOfQuoted(rest, opening[1] ?? "") : rest.search(BARE_END);
  const length = found < 0 ? rest.length : found;
  return {
    start,
    end: start + length,
    text: rest.slice(0, Math.min(length, PREVIEW)),
    quoted: opening !== null,
  };
}

const LIST_BEFORE = /[;&?,(] ?[\w .-]{1,40}=$/;
const TAIL =
  /(?![;&,](?:user|uid|server|host|port|database|db|data|encrypt|ssl|trust|endpoint|client|grant|scope|state|expires|path))[;&,][\w-]{2,30}[=:][^\s"'`]{0,200}/iy;

/** `;name=` starts the next field only in a list of fields. Anywhere else it is more of the secret. */
function withTail(text: string, value: Value): Value {
  TAIL.lastIndex = value.end;
  const hasTail = TAIL.test(text) && !LIST_BEFORE.test(lineBefore(text, value.start));
  return hasTail ? { ...value, end: TAIL.lastIndex } : value;
}

const WHOLE_REFERENCE = /^\$(?:[A-Z_][A-Z\d_]*|\{.*\}|\((?:\w+|[\w./-]+ .*)\))$/;

/** Starts like a variable, but is never closed, or stands in a shell's single quotes, which expand nothing. */
function onlySeemsReference(text: string, value: Value): boolean {
  if (!value.text.startsWith("$") || WHOLE_REFERENCE.test(value.text)) return false;
  if (/[A-Z]='$/.test(lineBefore(text, value.start))) return value.text.length > 3;
  const word = value.quoted ? value.text : text.slice(value.start, value.start + PREVIEW);
  return /^\$[{(][^\s)}]+(?:[\r\n]|$)/.test(word) && isUnlikeWord(value.text.slice(2));
}

/** The quoted or bare value at `at`, if it is a literal that `accept` takes for a secret. */
export function secretAt(
  text: string,
  at: number,
  accept: (value: Value) => boolean = () => true,
): Value | undefined {
  const value = read(text, at, PREVIEW);
  // A prefix with the rest left out, as in `sk-ant-...`.
  if (/^[a-z\d_-]{1,14}[-_]$/.test(value.text) && text.startsWith("...", value.end)) return undefined;
  if ((isStandIn(value.text) && !onlySeemsReference(text, value)) || !accept(value)) return undefined;
  // A value that ends near the edge of the preview may only seem to end there.
  const whole = value.end - value.start < PREVIEW / 2 ? value : read(text, at, text.length);
  if (!whole.quoted) return withTail(text, whole);
  FURTHER_LINES.lastIndex = whole.end;
  return FURTHER_LINES.test(text) ? { ...whole, end: FURTHER_LINES.lastIndex } : whole;
}

const REFERENCE =
  /^(?:\[REDACTED\]$|[A-Z_]+\]$|[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD|ME)_*$|\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)(?:$|[/"'\\]|->)|\$env:|%\w+%$|@[A-Z_]+@$|!(?:vault|secret|Ref|Sub|GetAtt)$|\[(?:password|token|secret)\]$|%[sv]$|%\(\w+\)s|#?\{[{\w.$ [\]]*(?:\}|$)|<[^<>]*>(?:$|\\n)|<[A-Za-z%\u4e00-\u9fff _-]*$|(?:process\.env|os\.environ|op:\/\/|arn:aws:))/;
const DUMMY =
  /^(?:[\W_]{0,3}$|[*•.…x#_-]+$|0{8}[0-]+$|x{3}\.y{3}\.z{3}$|\(?(?:not[_-]set|empty|unset|none)\)?$|(?:your|insert|enter)[a-z _-]*$|[\w-]{0,14}(?:\.{3}|…|\*{3}|[-_][x*]{3,100})$|\[?(?:redacted|hidden|masked|filtered)\]?$|(?:你的|您的))/i;

/** Whether a value is only words and crosses, and says itself that it is to be replaced. */
export function isPlaceholder(value: string): boolean {
  const words = value.replace(/^[[{<]|[\]}>]$/g, "").split(/[-_. ]/);
  const isWord = (word: string) => /^(?:[A-Z]?[a-z]{0,14}|[A-Z]{0,14}|(?:api)?\d\d?|[xX]+)$/.test(word);
  return (
    words.every(isWord) &&
    /^.{0,12}(?<![a-z])your[-_ ]|(?:key|token|secret|password)[-_ ](?:goes[-_ ])?here\W?$|[-_.]x{4}[-_.x]*$|placeholder|redacted|^replace[-_ ](?:me|this|with)|^to[-_ ]be[-_ ]|^(?:[a-z]+_)?(?:test|mock|fake|dummy|sample|example)[-_](?:[a-z]+[-_])?(?:key|token)$|^dummy$/i.test(
      value,
    )
  );
}

/** A variable, a template or a blank to fill in, as in a usage line. */
export function isStandIn(value: string): boolean {
  return REFERENCE.test(value) || DUMMY.test(value) || isPlaceholder(value);
}

const ORDINARY =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|&?str|string|int|number|bool|boolean|bytes|text|any|unknown|\w*(?:like|buffer|array)|flow|object|n?(?:var)?char(?:\(\d+)?|optional|required|empty|blank|missing|wrong|incorrect|invalid|valid|correct|expired|(?:en|dis)abled|unset|set|not|n\/a|todo|tbd|await|new|async|function|lambda|yield|typeof|this|self|value|input|read|write|include|omit|same-origin|parameter|inherit|the|an?|is|are|was|in|to|for|from|of|or|and|if|it|its|as|at|by|with|via|when|that|see|use|must|should|can|will|do|never|always|please|ask|same|only|too|flag|option|argument|instead|stored|prompt|stdin|bearer|basic|token|password)[.:?!]?$/i;

/** A type, a keyword or a word that talks about a secret. */
export function isOrdinaryWord(value: string): boolean {
  return ORDINARY.test(value);
}

/** A call, an index, a member or a generic type. */
export function isExpression(value: string): boolean {
  // A Rust slice, generic or path, or a chain of members with TypeScript's `!`.
  if (
    /^(?:&\[[a-z]\d*\]?|\w+<[a-z]\d+>|\w+(?:::[A-Za-z_]\w+)+\(.*|[A-Za-z]+(?:[!?]?\.[A-Za-z]+){2,})$/.test(
      value,
    )
  )
    return true;
  if (/^[^"'`]+[@#%^~*+;!][^"'`]+$/.test(value)) return false;
  return /^[&*!(]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:\((?:$|[)"'`{[]|[A-Za-z_.]+(?:$|[),.(])|[a-z_]{3,}[=:]|\d{1,3}$)|\[(?:$|["'\]]|\w+\])|<[A-Za-z]+(?:$|[>,<]))|^[A-Za-z_]+(?:(?:\??\.|::)[A-Za-z_]+)+!?$|^[a-z]+(?:\.[a-z]+)+\.\d{1,3}$|^[[{(](?:$|["'{[\]]|[a-z]+$)/.test(
    value,
  );
}

/** A variable or a type, such as `signerAPIKey` or `Uint8Array`. */
export function namesAKey(value: string): boolean {
  return /^[A-Za-z]+(?:\d+[A-Za-z]*)?(?:Key|Token|Seed|Bytes|Array)(?:$|\)|,\\n)/.test(value);
}

export function isLocation(value: string): boolean {
  return /^(?:~\/|\.{1,2}\/|\/[a-z._-]+(?:\/|$)|[A-Za-z]:\\|[a-z]+:\/\/|(?:src|apps|packages|tests?|docs)\/|[\w./-]+\.(?:json|ya?ml|toml|env|txt|pem|key|md|[jt]s|py|sh)(?::\d+)*$)/.test(
    value,
  );
}

const LABELLED_HASH = /^(?:(?:[A-Za-z]+\d*|\d[\d.]{0,7})[-_:]+){2,}[\da-f]{16}/;

/** A build cache's key: a hash with words in front, where they or the line names a system or a cache. */
export function isCacheKey(text: string, value: Value): boolean {
  const before = lineBefore(text, value.start);
  if (/(?:cache[ -]|restore-|\bcache (?:restored|saved|hit|miss)[a-z ]{0,20} )keys?\W+$/i.test(before))
    return true;
  return (
    LABELLED_HASH.test(value.text) &&
    /cache|restore|linux|macos|darwin|windows|ubuntu/i.test(before + value.text)
  );
}

/** Has digits, symbols or changes of case that no word has. */
export function isUnlikeWord(value: string): boolean {
  return (
    /^[!-~]{4}/.test(value) &&
    /\d|[@#$%^&*+=~]|!.|[a-z][A-Z]{2}.*[a-z]|(?:[a-z][A-Z].?){3}/.test(value) &&
    !/^\d{1,3}[- ]?[a-z]+$|^\d{4}-\d\d-\d\d|^(?:base64|sha-?\d+|utf-?8|md5|argon2\w*|[rh]s256|aes-\d+|oauth2|ed25519)\b/i.test(
      value,
    )
  );
}

/** Long and mixed, as generated keys are. */
export function isRandom(value: string): boolean {
  return (
    /^[\w+/=.~%:-]{16}/.test(value) &&
    /[A-Za-z\d]{10}/.test(value) &&
    /\d[A-Za-z]+\d|[A-Za-z]\d{4}|(?:[a-z][A-Z].?){4}/.test(value) &&
    !isLocation(value)
  );
}
