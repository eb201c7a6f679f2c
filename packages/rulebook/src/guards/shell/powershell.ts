// Respells a PowerShell line so that the Bash parser finds the same commands in it. The only PowerShell parser for
// Node is a tree-sitter grammar, which needs a native or WebAssembly module that a hook cannot carry.

/** `a; if ($?) { b }` is how Windows PowerShell writes `a && b`. */
const IF_SUCCEEDED = /[;\n]\s{0,9}if ?\((?:\$\?|\$LASTEXITCODE -eq 0)\)\s{0,9}\{/;
const BASH_KEYWORD = /^(?:if|then|else|elif|fi|for|while|until|do|done|case|function|select|in)$/;

const asPath = (text: string) => text.replaceAll("\\", "/");
const literal = (text: string) => `'${asPath(text).replaceAll("'", "'\\''")}'`;
const withVariables = (text: string) => text.replace(/\$env:USERPROFILE/gi, "$HOME").replace(/\$env:/gi, "$");

/** A double-quoted string keeps its plain variables, and runs nothing. */
function expandable(text: string): string {
  const unescaped = withVariables(asPath(text)).replace(/`([\s\S])|"(")/g, "$1$2");
  return `"${unescaped.replace(/["`]|\$(?!\w|\{\w+\})/g, "\\$&")}"`;
}

/** Each kind of token and its spelling in Bash. The first that fits is taken. */
const TOKENS: [RegExp, (token: string) => string][] = [
  [/@'\r?\n[\s\S]*?(?:\n'@|$)|@"\r?\n[\s\S]*?(?:\n"@|$)/, (text) => literal(text.slice(2, -2))],
  [/'(?:[^']|'')*'/, (text) => literal(text.slice(1, -1).replaceAll("''", "'"))],
  [/"(?:[^"`]|`[\s\S]|"")*"/, (text) => expandable(text.slice(1, -1))],
  [/<#[\s\S]*?(?:#>|$)|#.*|`\r?\n|,|\*(?=>)/, () => " "],
  [/`[\s\S]/, (text) => literal(text.slice(1))],
  [IF_SUCCEEDED, () => " && "],
  [/&&|>&\d|\$\{\w+\}/, (text) => text],
  // The call operator, as in `& git push`.
  [/&/, () => " "],
  [/\$(?:env:)?\w+ *= *(?=["']|\d|@["'])/, (text) => withVariables(text).replace(/^\$| /g, "")],
  [/\$(?:env:)?\w+ *\+?=/, () => " "],
  // Whatever stands in brackets is read as commands of its own. `:` is the command that does nothing.
  [/[@$]?[({]/, () => "\n"],
  [/[)}]/, () => "\n: "],
  [/\$null\b/, () => "/dev/null"],
  // A parameter's name may be joined to its value by a colon.
  [/-[a-z]+:/, (text) => `${text.slice(0, -1)} `],
  [/[^\s;|&(){}<>'"`,]+/, (word) => (BASH_KEYWORD.test(word) ? literal(word) : withVariables(asPath(word)))],
];

const ANY_TOKEN = new RegExp(TOKENS.map(([{ source }]) => `(${source})`).join("|"), "gi");

export const fromPowerShell = (source: string) =>
  source.replace(ANY_TOKEN, (token, ...groups) => TOKENS[groups.indexOf(token)]?.[1](token) ?? token);
