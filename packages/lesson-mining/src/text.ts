import { createHash } from "node:crypto";
import { abridge, oneLine } from "@ochre/prompt-reading/words";

export { abridge, estimateTokens } from "@ochre/prompt-reading/words";

export const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

export const abridgeLine = (text: string, most: number) => abridge(oneLine(text), most);

/** The latest of some ISO 8601 times, or an empty text for none. */
export const latest = (times: string[]) => times.toSorted().at(-1) ?? "";
