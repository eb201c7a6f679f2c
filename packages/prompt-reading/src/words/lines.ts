/** Text on one line, without the characters that steer a terminal or reverse the writing direction. */
export const oneLine = (text: string) => text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim();

/** The start of a text, in at most `limit` UTF-16 units and never half a character. Redact first. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…`;
}

/** Cuts the middle out of a long text, since a message or a log says most at its start and its end. */
export function abridge(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.ceil((most * 2) / 3);
  const kept = `${text.slice(0, head)} […] ${text.slice(text.length - (most - head))}`;
  // A cut can fall inside a surrogate pair, and providers refuse half of one.
  return Buffer.from(kept).toString();
}

/** About four bytes make a token. Used to look ahead, and where a backend reports no figures. */
export const estimateTokens = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);
