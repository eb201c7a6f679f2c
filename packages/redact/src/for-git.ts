import { redact } from "./redact.ts";
import { lineBefore, PLACEHOLDER } from "./rule.ts";
import { followsHashName, isGenerated, isHex } from "./unnamed.ts";

const EMAIL =
  /(?:(?<![\w.%+-])(?!(?<=\\)[nrt])|(?<=\\[nrt]))([\w.%+-]{1,64})@((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})(?![\w-])/gi;
const NOBODYS_MAILBOX = /^(?:git|hg|no-?reply)$/i;
/** The domains reserved for examples, and the endings of `icon@2x.png`, `getty@tty1.service` and `pkg@1.x.tgz`. */
const NO_MAIL_DOMAIN =
  /(?:^|\.)(?:example(?:\.(?:com|org|net))?|test|invalid|localhost)$|\.(?:png|jpe?g|gif|svg|webp|service|socket|timer|patch|tgz|[cm]?[jt]sx?|json|css)$|^v?\d+\.\d/i;

function hideEmails(text: string): string {
  return text.replace(EMAIL, (address, mailbox: string, domain: string, at: number) => {
    const isUrlLogin = /:\/\/[^\s/@]*$/.test(lineBefore(text, at));
    return isUrlLogin || NOBODYS_MAILBOX.test(mailbox) || NO_MAIL_DOMAIN.test(domain) ? address : "[EMAIL]";
  });
}

/** Not in the middle of a longer path or a URL, as in `src/home/index.ts`. */
const PATH_START = String.raw`(?:(?<![\w.~/)\]}>*-])|(?<=file://|\\[nrt]|\s-[A-Za-z]|\[\d{0,2}m))`;
const NAME = String.raw`[\p{L}\d_](?:[\p{L}\d_.@-]{0,62}[\p{L}\d_])?`;
const HOME_FOLDER = new RegExp(
  [
    `${PATH_START}(?:/var|/usr|/export|/System/Volumes/Data)?/(?:home|Users)/(${NAME})`,
    // A Windows account's name can have spaces.
    String.raw`${PATH_START}(?:/?[A-Za-z]:|(?:/mnt|/cygdrive)?/[a-z])[\\/]{1,4}[Uu]sers[\\/]{1,4}(${NAME}(?:(?: ${NAME}){1,2}(?=[\\/]))?)`,
  ].join("|"),
  "gu",
);
/** Claude Code names a project's folder after its path, with dashes. */
const DASHED_HOME = /(?<=[\\/])(?:[A-Z]-)?-(?:home|Users)-[A-Za-z\d]{1,64}/g;
/** Accounts that are the same on every machine, so that their paths are part of a lesson. */
const NOBODYS_ACCOUNT = /^(?:Shared|Public|linuxbrew|runner|node|vscode|ubuntu|ec2-user)$/;

function hideHomes(text: string, home = ""): string {
  const own = home.replace(/[\\/]$/, "");
  const literal = own.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // A home such as `/` or `/root` names nobody.
  const isPersonal = /.[\\/]./.test(own);
  return (
    isPersonal ? text.replace(new RegExp(String.raw`${PATH_START}${literal}(?![\w-])`, "g"), "~") : text
  )
    .replace(HOME_FOLDER, (path, unix?: string, windows?: string) =>
      NOBODYS_ACCOUNT.test(unix ?? windows ?? "") ? path : "~",
    )
    .replace(DASHED_HOME, "~");
}

const LONG_RUN = /(?<![A-Za-z\d])[A-Za-z\d]{24}[A-Za-z\d]*/g;
const COMMIT_LENGTH = 40;

function isBareKey(run: string, before: string, after: string): boolean {
  const isArgument =
    /(?:\w\(|,|=|^)\s*\\?["']$|\w\(`?$/.test(before) && /^\\?["'`]?\s*(?:[,)]|$)/.test(after);
  if (!isHex(run) && !(isGenerated(run) && isArgument)) return false;
  if (followsHashName(before)) return false;
  if (run.length === COMMIT_LENGTH) return isArgument || /(?:["']|\w=)$/.test(before);
  // Some services take their key as a part of the URL.
  if (/:\/\/\S*$/.test(before)) return true;
  const isPartOfName = /\w[-_./\\@]$/.test(before) || /^(?:[./\\-]\w| [ *]\S)/.test(after);
  return !isPartOfName;
}

function hideBareKeys(text: string): string {
  return text.replace(LONG_RUN, (run, at: number) => {
    const after = text.slice(at + run.length, at + run.length + 8);
    return isBareKey(run, lineBefore(text, at), after) ? PLACEHOLDER : run;
  });
}

/**
 * `redact` for text that others will read in a repository. It also replaces email addresses with `[EMAIL]`, home
 * folders with `~`, and keys that have no name with `[REDACTED]`. Give `home` in case it is in an unusual place.
 */
export function redactForGit(text: string, { home }: { home?: string } = {}): string {
  return hideBareKeys(hideEmails(hideHomes(redact(text), home)));
}
