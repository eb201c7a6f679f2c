import { type BlockMarkers, findBlock, removeBlock, writeBlock } from "./block.ts";
import { type Line, lineEnding } from "./lines.ts";
import { comparable, joinLines, toRule } from "./rule-text.ts";

/** A managed block that holds a list of rules. */
export interface RuleBlock extends BlockMarkers {
  /** What a new block opens with, such as a heading and a notice. */
  preamble: string;
  /** A line that older blocks have in their preamble. It goes with the block too. */
  formerNotice?: string;
}

interface Bullet {
  rule: string;
  /** The indent and the dash. */
  lead: string;
  start: number;
  /** The offset after the last line that the rule is wrapped over. */
  ruleEnd: number;
  /** The offset after the notes under it. */
  end: number;
}

const BULLET = /^( {0,3}[-*+]\s+)(?![-*+\s]*$)/;

/** A line that starts something new in Markdown, and so does not continue a rule. */
const NEW_BLOCK = /^\s*(?:(?:[-*+]|1[.)]|#{1,6})\s|>)|^[-*_]{3,}\s*$/;

/** The block's top-level bullets, each as one line however it is wrapped. */
export function readRules(text: string, block: BlockMarkers): string[] {
  return findBullets(findBlock(text, block)?.body ?? []).map((bullet) => bullet.rule);
}

/**
 * Makes `rules` the block's rules, touching only the bullets that differ. New rules pass through `toRule`.
 * A block left with nothing but its preamble is removed.
 */
export function writeRules(text: string, block: RuleBlock, rules: string[]): string {
  const found = findBlock(text, block);
  const bullets = findBullets(found?.body ?? []);
  const present = new Set(bullets.map((bullet) => bullet.rule));
  const wanted = rules.map((rule) => (present.has(rule) ? rule : toRule(rule))).filter(Boolean);
  if (bullets.length + wanted.length === 0) return text;
  if (!found) {
    const list = wanted.map((rule) => `- ${rule}`).join("\n");
    return writeBlock(text, block, block.preamble ? `${block.preamble}\n\n${list}` : list);
  }
  const edited = spliceBullets(text, bullets, wanted, bullets.at(-1)?.end ?? found.closing.start);
  const body = findBlock(edited, block)?.body ?? [];
  return holdsOnly(`${block.preamble}\n${block.formerNotice ?? ""}`, body)
    ? removeBlock(edited, block)
    : edited;
}

function holdsOnly(preamble: string, body: Line[]): boolean {
  const squash = (text: string) => comparable(text).replaceAll(" ", "");
  const rest = squash(body.map((line) => line.text).join("\n"));
  return preamble.split("\n").reduce((left, line) => left.replace(squash(line), ""), rest) === "";
}

function findBullets(body: Line[]): Bullet[] {
  const bullets: Bullet[] = [];
  let open: Bullet | undefined;
  let inComment = false;
  for (const line of body) {
    const { text } = line;
    const isComment: boolean = !line.fence && (inComment || /^\s*<!--/.test(text));
    inComment = isComment && !text.includes("-->");
    const indent = text.search(/\S/);
    if (indent < 0 && !line.fence && !isComment) continue;
    const isNested = open !== undefined && (indent >= open.lead.search(/\S/) + 2 || text.startsWith("\t"));
    const lead = line.fence || isComment || isNested ? undefined : BULLET.exec(text)?.[1];
    if (lead) {
      open = {
        rule: text.slice(lead.length).trim(),
        lead,
        start: line.start,
        ruleEnd: line.end,
        end: line.end,
      };
      bullets.push(open);
    } else if (open?.ruleEnd === line.start && !line.fence && !isComment && !NEW_BLOCK.test(text)) {
      open.rule = joinLines(open.rule, text.trim());
      open.ruleEnd = line.end;
      open.end = line.end;
    } else if (open && (isNested || open.end === line.start)) open.end = line.end;
    else open = undefined;
  }
  return bullets;
}

/** A changed rule takes the place of the one it replaces, so the notes under that one stay with it. */
function spliceBullets(text: string, bullets: Bullet[], rules: string[], listEnd: number): string {
  const ending = lineEnding(text);
  const current = bullets.map((bullet) => bullet.rule);
  let output = "";
  let copied = 0;
  let next = 0;
  let waiting: string[] = [];
  const settleUpTo = (index: number) => {
    for (const { start, ruleEnd, lead } of bullets.slice(next, index)) {
      const rule = waiting.shift();
      output += text.slice(copied, start) + (rule ? lead + rule + ending : "");
      copied = ruleEnd;
    }
    const position = bullets[index]?.start ?? listEnd;
    const lead = (bullets[index] ?? bullets.at(-1))?.lead ?? "- ";
    output += text.slice(copied, position) + waiting.map((rule) => lead + rule + ending).join("");
    [copied, next, waiting] = [position, index + 1, []];
  };
  for (const rule of rules) {
    const index = current.indexOf(rule, next);
    if (index < 0) waiting.push(rule);
    else settleUpTo(index);
  }
  settleUpTo(bullets.length);
  return output + text.slice(copied);
}
