import type { Scope } from "@ochre/rulebook";
import type { Promotion } from "../promotion/automatic.ts";
import type { Comparison } from "../refusal/confirm.ts";

export interface Added extends Comparison {
  /** `declined`: the user said no to this very lesson, as `id`, so nothing was written. */
  outcome: "added" | "repeat" | "declined";
  id: string;
  scope: Scope;
  count: number;
  /** Likely rewordings. They count for nothing until `repeatOf` confirms one. */
  similar: string[];
  /** What a repeat gave that the entry already has in other words, and so was not stored. */
  unused: ("fix" | "rule")[];
  promotion?: Promotion;
  /** The ID of the global rule that was proposed because another project has this lesson too. */
  offered?: string;
}
