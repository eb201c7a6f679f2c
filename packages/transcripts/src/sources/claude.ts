import { basename, join } from "node:path";
import { fingerprint } from "../fingerprint.ts";
import { scanConversation, scanDigest } from "../scan.ts";
import type { Scope } from "../scope.ts";
import { type HistoryFile, historyFile, listFolder, type Skipped, type Source } from "../source.ts";
import { readPromptLog } from "./claude-prompt-log.ts";
import { Transcript } from "./claude-transcript.ts";

/** Claude Code cuts a longer folder name here and appends a hash. */
const MAX_SLUG_LENGTH = 200;
const ABSOLUTE_SLUG = /^(?:-|[a-z]--)/i;

export const claude: Source = {
  name: "claude",
  title: "Claude Code",
  place: {
    option: "claudeHome",
    configKey: "claude_home",
    flag: "--claude-home",
    description: "Claude Code's folder",
  },
  usualPlaces: (env, absolute) => ({ claudeHome: absolute(env.CLAUDE_CONFIG_DIR || "~/.claude") }),
  list: ({ claudeHome }, scope, skipped) => (claudeHome ? listFiles(claudeHome, scope, skipped) : []),
  readConversation: ({ file }, _places, options) => scanConversation(Transcript, file, options),
};

function* listFiles(home: string, scope: Scope, skipped: Skipped): Generator<HistoryFile> {
  const projects = join(home, "projects");
  const transcribed = new Set<string>();
  for (const folder of listFolder(projects, skipped)) {
    if (!mayHold(folder.name, scope)) continue;
    // Subagents write to folders further down, or beside their parent as agent-<id>.jsonl.
    for (const { name } of listFolder(join(projects, folder.name), skipped)) {
      if (!name.endsWith(".jsonl") || name.startsWith("agent-")) continue;
      const sessionId = basename(name, ".jsonl");
      const found = historyFile(
        join(projects, folder.name, name),
        skipped,
        (file) => scanDigest(Transcript, file, scope),
        () => true,
      );
      transcribed.add(sessionId);
      yield* found.map((file) => ({ sessionId, ...file }));
    }
  }
  const logs = historyFile(
    join(home, "history.jsonl"),
    skipped,
    (file) => readPromptLog(file, scope, transcribed),
    () => false,
  );
  // The log stands in for missing transcripts, so its digest is stale once one comes or goes.
  yield* logs.map((log) => ({ ...log, signature: fingerprint([log.signature, ...transcribed]) }));
}

/** Different paths share a slug, so a folder's name can only rule it out. Records decide the rest. */
export function mayHold(folder: string, { roots }: Scope): boolean {
  if (!roots || !ABSOLUTE_SLUG.test(folder)) return true;
  return roots.some((root) => {
    const slug = root.replace(/[^A-Za-z0-9]/g, "-").slice(0, MAX_SLUG_LENGTH);
    return `${folder}-`.toLowerCase().startsWith(slug.replace(/-?$/, "-").toLowerCase());
  });
}
