import { endOf, type Rule } from "./rule.ts";
import { isOrdinaryWord, isStandIn, secretAt } from "./values.ts";

/** A short flag means a password only to certain programs, and only within the same command. */
function flagOf(program: string, flag: string): RegExp {
  return new RegExp(
    String.raw`${flag}(?<=\b(?:${program})\b(?:(?! (?:&&|\|+) |; )[^\n]|(?<=\\\r?)\n){0,300})`,
    "g",
  );
}

const locate: Rule["locate"] = (match, text) =>
  secretAt(
    text,
    endOf(match),
    (value) =>
      value.quoted ||
      value.text === "password" ||
      (/^(?!--?[a-z-]*(?:=|$))[!-~]/.test(value.text) && !isOrdinaryWord(value.text)),
  );

function passwordFlag(program: string, flag: string): Rule {
  return { hint: new RegExp(program), pattern: flagOf(program, flag), locate };
}

/** Passwords given to programs, databases and their login files. */
export const commandRules: Rule[] = [
  passwordFlag(
    String.raw`mysql\w{0,8}|mariadb|7za?|unrar`,
    String.raw`\s-p(?!\s|(?:rint0?|rune|ath|erm)\s|rint$|\d{2,5}:\d)`,
  ),
  passwordFlag(
    "(?:docker|podman|helm registry|az|oc|cf|skopeo|buildah|acr) login|mongo(?:sh|dump|restore|export|import)?|twine upload",
    String.raw`\s-p(?! ?\d{2,5}:\d)[ =]?`,
  ),
  passwordFlag("redis-cli|valkey-cli", String.raw`(?:\s-a|\s--pass|\sAUTH|\sauth) `),
  passwordFlag("sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool", String.raw`\s-P ?`),
  passwordFlag("ldap(?:search|add|modify|delete|whoami)|add-generic-password", String.raw`\s-w `),
  passwordFlag("useradd|usermod", String.raw`\s-p `),
  passwordFlag("xfreerdp", String.raw`\s/p:`),
  passwordFlag("lftp", String.raw`\s-u [\w.@-]{1,80},`),
  passwordFlag("sudo -S|password-stdin", " <<< ?"),
  passwordFlag("gh secret set", String.raw`\s(?:-b|--body)[ =]`),
  passwordFlag("ossutil|obsutil|nuget push", String.raw`\s-k[ =]`),
  passwordFlag("ssh-keygen", String.raw`\s-[NP] `),
  passwordFlag("openssl", String.raw`\s(?:pass:|-k )`),
  passwordFlag(
    "curl|https?|xh|smbclient",
    String.raw`\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)[ =]?[\w.@\\$-]{0,80}[:%](?!//)`,
  ),
  {
    hint: /auth/i,
    pattern: /(?:\bauth ?= ?|(?:Basic|Digest)Auth)\(["'][^"'\n]{0,80}["'], ?(?=["'])/g,
    locate,
  },
  {
    // A call that takes a user and then a password.
    hint: /login\(|Credentials?\(|connect(?:ion)?\(/i,
    pattern:
      /(?:(?:\blogin|Credentials?)\(|(?:getConnection|mysqli?_connect)\([^,\n]{1,200}, ?)["'][^"'\n]{1,80}["'], ?(?=["'])/g,
    locate,
  },
  {
    // A browser test that types into the password field.
    hint: /(?:fill|type|keys)\(/i,
    pattern:
      /(?:\.(?:fill|type)\(["'][^\n,()]{0,60}password[^\n,()]{0,20}["'], ?|password[^\n()]{0,20}\)\.(?:fill|type|send_?keys)\()(?=["'])/gi,
    locate,
  },
  { hint: /SecureString/, pattern: /ConvertTo-SecureString (?:-String )?(?=["'])/g, locate },
  { hint: /sshpass/, pattern: /\bsshpass[ \t]{1,8}-p[ \t]{0,8}/g, locate },
  {
    hint: /htpasswd|rabbitmqctl|mysqladmin|mc alias|net use/,
    pattern:
      /\b(?:htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,80}|rabbitmqctl (?:add_user|change_password) \S{1,80}|mysqladmin [^\n]{0,80} password|mc alias set \S{1,80} \S{1,200} \S{1,80}|net user \S{1,80}(?! \/)|net use [^\n]{0,200}\/user:\S{1,80}(?! \/)) /g,
    locate,
  },
  {
    hint: /curl|smbclient/,
    pattern: /\s(?:-[a-zA-Z]{0,4}[uU]|--user)[ =]?(?=\\?["'])/g,
    locate(match, text) {
      const pair = secretAt(
        text,
        endOf(match),
        (value) => /[:%]/.test(value.text) && !isStandIn(value.text.replace(/^[^:%]*[:%]/, "")),
      );
      return pair && { start: pair.start + pair.text.search(/[:%]/) + 1, end: pair.end };
    },
  },
  {
    hint: /sudo -S|-stdin|passwd|--with-token/,
    pattern: /\becho (?:-n )?(?=[^|\n]{1,200}\|[^|\n]{0,120}(?:sudo -S|-stdin|chpasswd|--with-token))/g,
    locate,
  },
  {
    hint: /identified|password/i,
    pattern:
      /\b(?:identified (?:with \w{1,40} )?by (?:password )?|(?:with|encrypted|login|(?:user|role) \w{1,60}) password |set password for \S{1,80} ?= ?|password\()(?=\\?["'])|\bIDENTIFIED BY (?!`)/gi,
    locate: (match, text) =>
      secretAt(
        text,
        endOf(match),
        (value) => value.quoted || (match[0] === "IDENTIFIED BY " && !isOrdinaryWord(value.text)),
      ),
  },
  // A line of .pgpass, known by PostgreSQL's ports.
  {
    hint: /:[56]43\d:/,
    pattern: /^[\w.*-]{1,200}:[56]43\d:[a-z_*][\w-]{0,63}:[a-z_*][\w.@-]{0,63}:/gim,
    locate,
  },
  {
    hint: /machine|default/,
    pattern:
      /\b(?:machine \S{1,200}|default)\s{1,20}(?:login \S{1,100}\s{1,20}password|password(?= \S{1,100}\s{1,20}login)) /g,
    locate,
  },
];
