import { createHash } from "node:crypto";

export const fingerprint = (parts: (string | number)[]): string =>
  createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 32);
