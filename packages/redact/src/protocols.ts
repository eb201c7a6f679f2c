import { endOf, type Rule, tailOf } from "./rule.ts";
import { isOrdinaryWord, isRandom, isStandIn, isUnlikeWord, secretAt } from "./values.ts";

/** The pair that manuals write in a URL. */
const EXAMPLE_LOGIN = /\/user(?:name)?:pass(?:word)?$/i;

const literalTail: Rule["locate"] = (match) =>
  isStandIn((match[1] ?? "").slice(0, 120)) || EXAMPLE_LOGIN.test(match[0]) ? undefined : tailOf(match);

function isBasicPair(value: string): boolean {
  const base64 = /^[A-Za-z\d+/]{6,}/.exec(value)?.[0];
  return base64 !== undefined && /^[ -~]*:[ -~]+$/.test(atob(base64.slice(0, base64.length & ~3)));
}

/** Credentials in URLs and HTTP headers. */
export const protocolRules: Rule[] = [
  {
    // The password runs to the last `@`. A port followed by a path is not one.
    hint: /@/,
    pattern:
      /:\\?\/\\?\/[^\s:/"'[]{0,100}:(?!\d{2,5}(?:[/,"')]|\?\w{1,40}=))((?:(?!:\/\/|",|[?&][a-z_]{2,40}=)\S){1,300})(?=@[\w[$<{/])/g,
    locate: literalTail,
  },
  {
    hint: /@/,
    pattern: /:\/\/([\w-]{20,300})(?=(?::x-oauth-basic|:)?@)/g,
    locate: (match) => (isRandom(match[1] ?? "") ? tailOf(match) : undefined),
  },
  { hint: /@tcp\(/, pattern: /\w:(?!\/\/)([^\s:]{1,100})(?=@tcp\()/g, locate: literalTail },
  {
    hint: /jdbc:oracle|sqlplus/,
    pattern: /(?:jdbc:oracle:thin:|sqlplus )\w{1,60}\/([^\s@]+)/g,
    locate: literalTail,
  },
  {
    hint: /hook/,
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|\/bot\/v2\/hook|webhook\.office\.com\/webhookb2)\/([\w/@-]{16}[\w/@-]*)/g,
  },
  {
    hint: /[?&]/,
    pattern:
      /[?&](?:amp;)?(?:(?:sig|signature|jwt|auth|key|app_?id|sid|ticket|code)=(?=[\w%+/=.-]{16}))([\w%+/=.-]+)/gi,
    locate: (match) =>
      isRandom((match[1] ?? "").slice(0, 120)) || /^.sig=/.test(match[0]) ? tailOf(match) : undefined,
  },
  {
    hint: /bearer|basic|token|authorization/i,
    pattern:
      /(authorization\\?["']?\]?[ \t]?[:=,][ \t]{0,8}\\?["'`]?)?\b(bearer|basic|token|bot|api-?key|digest|negotiate|ntlm|oauth|ssws)[ \t]{1,8}/gi,
    locate: (match, text) =>
      secretAt(text, endOf(match), ({ text: value }) => {
        const scheme = match[2]?.toLowerCase();
        if (match[1]) return /^[!-~]/.test(value) && !isOrdinaryWord(value) && !/^[\s+]/.test(value);
        if (scheme === "basic") return isBasicPair(value);
        if (scheme === "bearer") return value.length > 7 && isUnlikeWord(value);
        return scheme === "token" && isRandom(value);
      }),
  },
  {
    hint: /cookie|curl/i,
    pattern:
      /(?:\bcookie\\?["']?[ \t]?[:=][ \t]{0,8}|(?:--cookie| -b) )\\?["']?([\w.-]{1,80}=(?:[^\s"'`\\]|"(?=\w)|(?<=;) (?=[\w.-]{1,80}=)){1,8192})/gi,
    locate: (match) =>
      isStandIn((match[1] ?? "").slice(0, 120).replace(/^[^=]*=/, "")) ? undefined : tailOf(match),
  },
];
