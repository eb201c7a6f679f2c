import { endOf, type Rule } from "./rule.ts";
import {
  isCacheKey,
  isExpression,
  isLocation,
  isOrdinaryWord,
  isRandom,
  isUnlikeWord,
  namesAKey,
  secretAt,
  type Value,
} from "./values.ts";

const STATE =
  /(?:ed|ing|ly|ble|ive|ory|less|where|thing)$|^(?:weak|strong|long|short|bad|good|fine|ok|okay|right|secure|insecure|safe|reset|gone|lost|stale|old|here|there|below|above|different|known|shown|hidden|broken|forgotten|sent|kept|public|private|simple|easy|absent|present|unique|random|default|secret|plaintext|important|necessary|what|now|out|up|leaked)$/i;

function isLiteral({ text }: Value): boolean {
  return (
    !isLocation(text) &&
    !isExpression(text) &&
    !isOrdinaryWord(text) &&
    !/^[A-Z]+(?:_[A-Z\d]+)+$|^--?[a-z-]+$|\]\((?:#|http)/.test(text)
  );
}

function locateEnglish(match: RegExpExecArray, text: string): Value | undefined {
  const [, noun = "", link] = match;
  return secretAt(text, endOf(match), (value) => {
    if (!isLiteral(value)) return false;
    if (/(?:key|token)$/i.test(noun) && link === ":" && namesAKey(value.text)) return false;
    if (/^key$/i.test(noun) && isCacheKey(text, value)) return false;
    const mixed = isUnlikeWord(value.text.replace(/\*\*$/, ""));
    if (/^(?:key|token)$/i.test(noun))
      return isRandom(value.text) || (/token/i.test(noun) && !!link && mixed && value.text.length > 7);
    if (!/^(?:pass[a-z]*|pwd?|pin)$/i.test(noun))
      return link ? mixed && value.text.length > 5 : isRandom(value.text);
    if (!link) return mixed && value.text.length > 5;
    if (mixed || value.quoted) return true;
    // A plain word is the password when it ends the clause and describes no state.
    const endsClause = /^(?:[.,]?(?:[\r\n]|$)|[.,] | (?:and|for) )/.test(
      text.slice(value.end, value.end + 5),
    );
    return (
      endsClause && /\b(?:is|was)\b/.test(link) && /^[\w!-]{4}/.test(value.text) && !STATE.test(value.text)
    );
  });
}

/** Words with a number or letters joined on. The longer the words, the more it takes to be no sentence. */
const CHINESE_PASSWORD =
  /^(?:[^空时返报!-~]{1,4}[A-Za-z@#_]{0,8}\d{3}|[^空时返报!-~]{5,8}\d{6})(?<!(?:sha|aes|rsa|[hr]s)\d+)/i;

function locateChinese(match: RegExpExecArray, text: string): Value | undefined {
  const [, noun = "", link] = match;
  if (/^(?:字段|输入框|加密|长度|规则|(?:框|页面?|按钮|组件|表单)[改换用])/.test(link ?? ""))
    return undefined;
  const isPassword = /密码|密碼|口令|^p/i.test(noun);
  return secretAt(text, endOf(match), (value) => {
    // In 密码是8-20位 the figures are a length.
    if (!isLiteral(value) || /^\d{1,2}[-~]\d{1,3}$/.test(value.text)) return false;
    if (/^[０-９Ａ-Ｚａ-ｚ]{4}/.test(value.text)) return true;
    if (!/^[!-~]/.test(value.text))
      return (
        isPassword &&
        !!link &&
        (value.quoted ? !/密码|必填|错误/.test(value.text) : CHINESE_PASSWORD.test(value.text))
      );
    if (/^key$/i.test(noun)) return isRandom(value.text);
    if (isUnlikeWord(value.text)) return value.text.length > (isPassword ? 3 : 7);
    // In 密码用bcrypt加密 the word names a method.
    const endsClause = !/^ ?(?:加密|哈希|格式|算法|类型|字段|[存生编签方的])/.test(
      text.slice(value.end, value.end + 3),
    );
    return !!link && (value.quoted || endsClause) && value.text.length > (isPassword ? 3 : 7);
  });
}

function secretNamed(noun = "", text: string, at: number): Value | undefined {
  const hasForm = /key|token/i.test(noun) ? isRandom : isUnlikeWord;
  return secretAt(text, at, (value) => isLiteral(value) && hasForm(value.text));
}

/** Secrets told in a sentence. */
export const proseRules: Rule[] = [
  {
    // A wallet's recovery words.
    hint: /mnemonic|phrase/i,
    pattern:
      /(?:mnemonic|(?:seed|recovery)[ _]?phrase)\\?["']? ?[:=] ?\\?["']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b/gi,
  },
  {
    // The secret comes before its name.
    hint: /(?:as|is) (?:the |my |your |our )?(?:password|api)/i,
    pattern:
      /(?<!\S)(?=\S{4,200} (?:as|is) (?:the |my |your |our )?(password|api[ _-]?key)(?![\w-]| (?:hash|field|polic|reset)))\S/gi,
    locate: (match, text) => secretNamed(match[1], text, match.index),
  },
  {
    // The secret stands alone on a line below its name, perhaps in a fence.
    hint: /password|key|token|密码|口令|密钥/i,
    pattern:
      /(password|api[ _-]?key|token|密码|口令|密钥)(?: is|是)?[:：] ?\r?\n\s{0,40}(?:```\w{0,10}\s{1,40})?(?=[^\s:=]{4,200}(?:[\r\n]|$))/gi,
    locate: (match, text) => secretNamed(match[1], text, endOf(match)),
  },
  {
    // A user and a password as a pair: `login: admin / hunter2`.
    hint: /cred|(?:log|sign) ?in|account|账|帐/i,
    pattern:
      /(?:\b(?:credentials|creds|login|account)(?::| is| are| with)|\b(?:log|sign) ?in (?:as|with)|[账帐][号户][是为：:]) ?[\w.@-]{1,60}(?: \/ |[/:](?!\/))/gi,
    locate: (match, text) =>
      secretAt(
        text,
        endOf(match),
        (value) => isLiteral(value) && isUnlikeWord(value.text) && !value.text.includes("/"),
      ),
  },
  {
    hint: /pass|pw|pin|secret|token|key|cred/i,
    pattern:
      /(?<!\$\{)\b(pass(?:word|phrase|code|wd)|pwd?|p(?:ass|in)(?= is| code)|(?:[a-z]{1,20}_){0,3}(?:api|access|secret|license)[ _-]?key|(?:app|client)?secret|token|(?<!(?:primary|foreign|public|idempotency)[ -])key|credentials|creds)\b((?: (?:for|of|on|to|I|we)(?: [^\s:]{1,60}){1,4}?| \([\w -]{1,30}\))?(?: (?:is|was|are|should be|will be)(?: now| still| just| actually| set to)?:?|(?: (?:has been )?(?:changed|set|reset))? to|:|'s| ->| →))?[ \t]{1,8}/gi,
    locate: locateEnglish,
  },
  {
    hint: /[\u4e00-\u9fff]/,
    pattern:
      /(密码|密碼|口令|密钥|秘钥|密鑰|金鑰|私钥|令牌|凭证|凭据|授权码|password|pwd|token|secret|api ?key|key)(?:[(（][\u4e00-\u9fff]{1,8}[)）])?(?:[ \t]{0,4}((?:["'”]|\*\*)?[:：=＝]|[\u4e00-\u9fff]{0,4}?(?:[是为為成用]了?|[:：])[:：]?))?(?:\*\*(?= ))?[ \t\u3000]{0,8}(?=[!-~“‘「『【０-ｚ]|(?<=[是为為成了：:]\s{0,8})[\u4e00-\u9fff]{1,8}[!-~]{3})/gi,
    locate: (match, text) => (/[\u4e00-\u9fff]/.test(match[0]) ? locateChinese(match, text) : undefined),
  },
];
