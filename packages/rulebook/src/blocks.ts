import type { RuleBlock } from "@ochre/instruction-files";

/** The marked blocks that hold rules. The rules of a `skill` block apply only while that skill or command runs. */
export const BLOCKS = {
  learned: {
    start: "<!-- SKILLOPT-SLEEP:LEARNED START -->",
    end: "<!-- SKILLOPT-SLEEP:LEARNED END -->",
    preamble: "## Learned preferences & procedures\n\n_Ochre keeps these rules. You can edit them._",
    formerNotice: "_Rules from earlier sessions, added by `ochre sleep adopt`. You can edit them._",
  },
  promoted: {
    start: "<!-- OCHRE:PROMOTED START -->",
    end: "<!-- OCHRE:PROMOTED END -->",
    preamble: "## Promoted learnings\n\n_From `.learnings/`. `ochre learn demote ID` takes one back._",
  },
  skill: {
    start: "<!-- OCHRE:RULES START -->",
    end: "<!-- OCHRE:RULES END -->",
    preamble: "## Rules from earlier runs",
  },
} satisfies Record<string, RuleBlock>;

export type BlockName = keyof typeof BLOCKS;

/** A quick search that spares most files the parser. */
export const hasBlocks = (text: string) => /OCHRE\s*:\s*(?:PROMOTED|RULES)|SKILLOPT-SLEEP\s*:/i.test(text);
