import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { realLocation, toRule, writeTextFile } from "@ochre/instruction-files";
import { STOP_WORDS } from "@ochre/prompt-reading/words";
import { LearningsError } from "./error.ts";
import { isResolved, linksOf, type StoredEntry } from "./format/entry.ts";
import { oneLine, shorten } from "./format/text.ts";
import { cleanText } from "./lesson.ts";
import { OCCURRENCES } from "./promotion/rule.ts";
import { requireValue, type Scores, writeScores } from "./promotion/value.ts";
import type { Place } from "./store/place.ts";
import { requireEntry, type Store } from "./store/read.ts";
import { updateStore } from "./store/update.ts";

export interface ExtractOptions extends Place {
  id: string;
  name?: string;
  description?: string;
  /** Conditions that only the caller can know. */
  nonObvious?: boolean;
  crossProject?: boolean;
  scores?: Scores;
}

/** Writes an entry as a skill in the project's `.claude/skills/`, where both hosts look. */
export function extractSkill(options: ExtractOptions) {
  return updateStore(options, async (update) => {
    const entry = requireEntry(update.store, options.id);
    if (entry.state === "promoted_to_skill")
      throw new LearningsError("refused", `${entry.ref} is a skill already.`);
    if (entry.scope !== "project") {
      throw new LearningsError(
        "refused",
        `${entry.ref} is ${entry.scope}, and a skill goes into the repository. To share it: ochre learn edit ${entry.ref} --scope project`,
      );
    }
    const condition = requireCondition(update.store, entry, options);
    const value = requireValue(entry, options.scores);
    const name = options.name === undefined ? deriveName(entry) : requireName(options.name);
    const target = `.claude/skills/${name}/SKILL.md`;
    const location = await realLocation(join(update.project, target), update.project);
    if (lstatSync(join(update.project, posix.dirname(target)), { throwIfNoEntry: false })) {
      throw new LearningsError("refused", `${posix.dirname(target)} exists already. Choose another --name.`);
    }
    const VFM = writeScores(options.scores, entry);
    const fields = {
      Status: "promoted_to_skill",
      "Skill-Path": target,
      VFM,
      "VFM-Total": String(value.total),
    };
    update.edit(entry, { fields });
    update.log("extract", entry, target);
    await update.save(() => writeTextFile(location, renderSkill(entry, name, options.description)));
    return { id: entry.id, name, target, condition, value };
  });
}

function requireCondition(
  { entries }: Store,
  entry: StoredEntry,
  { nonObvious, crossProject }: ExtractOptions,
): string {
  const linking = entries.filter(({ block }) => linksOf(block).includes(entry.id)).map(({ id }) => id);
  if (new Set([...linksOf(entry.block), ...linking]).size >= 2) return "two or more linked entries";
  if (entry.count >= OCCURRENCES) return `${entry.count} occurrences`;
  if (isResolved(entry)) return "resolved";
  if (nonObvious) return "not obvious";
  if (crossProject) return "useful across projects";
  throw new LearningsError(
    "refused",
    `${entry.ref} is not resolved, and has neither two See Also links nor ${OCCURRENCES} occurrences. Resolve it, or pass --non-obvious or --cross-project if that is true.`,
  );
}

/** The first telling words of the summary, or the ID where it has too few in Latin letters. */
function deriveName({ summary, id }: StoredEntry): string {
  const text = cleanText("details", summary)
    .toLowerCase()
    .replace(/n['’]t\b/g, "nt");
  const words = (text.match(/\b(?!claude|anthropic|redacted)[a-z\d]{1,14}\b/g) ?? []).filter(
    (word) => !STOP_WORDS.has(word),
  );
  return words.length > 1
    ? words.slice(0, 4).join("-")
    : id
        .toLowerCase()
        .replace(/[^a-z\d]+/g, "-")
        .slice(0, 64)
        .replace(/^-|-$/g, "") || "lesson";
}

function requireName(given: string): string {
  if (given.length <= 64 && /^[a-z\d]+(?:-[a-z\d]+)*$/.test(given)) return given;
  throw new LearningsError(
    "usage",
    "A skill's name is up to 64 lower-case letters, digits and single hyphens.",
  );
}

function renderSkill(entry: StoredEntry, name: string, given: string | undefined): string {
  const summary = oneLine(cleanText("details", entry.summary));
  const description = oneLine(cleanText("description", given)) || `Use when this comes up: ${summary}`;
  const sections = [
    ["Situation", [entry.summary, entry.details, entry.context].filter(Boolean).join("\n\n")],
    ["Command", entry.command, true],
    ["Error, as the tool printed it", entry.output, true],
    ["What to do", entry.fix],
    ["Rule", entry.rule],
  ] as const;
  const body = sections.flatMap(([heading, text, isQuoted]) => {
    const lines = cleanText("details", text).split("\n");
    return text ? [`## ${heading}`, lines.map((line) => defuse(line, isQuoted)).join("\n")] : [];
  });
  // A JSON string is a YAML string. Hosts find the end of the frontmatter by the next three hyphens.
  const line = JSON.stringify(shorten(defuse(description).replace(/[<>]/g, "").replace(/-{3,}/g, "-"), 1000));
  return `${[`---\nname: ${name}\ndescription: ${line}\n---`, `# ${name}`, ...body].join("\n\n")}\n`;
}

/** A host runs `` !`command` ``, imports `@path` and fills in `$0` anywhere in a skill, even inside code. */
function defuse(line: string, isQuoted = false): string {
  const lead = /^\s*(?:[-*+] )?/.exec(line)?.[0] ?? "";
  const text = toRule(line)
    .replace(/!(?=\\?`)/g, "! ")
    .replace(/(?<![\p{L}\p{N}\\])@(?=\S)/gu, "\\@")
    .replace(/\$(?=\d|ARGUMENTS|\{CLAUDE_)/g, "$ ");
  return (isQuoted ? "    " : "") + lead + text;
}
