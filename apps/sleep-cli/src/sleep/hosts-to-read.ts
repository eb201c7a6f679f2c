import { BACKENDS } from "@ochre/backends";
import { type Host, hostsWithHistory, SOURCES, sourcesOf } from "@ochre/transcripts";
import type { Context } from "./context.ts";
import { rolesOf } from "./models.ts";

export interface HostsToRead {
  /** Never empty. The night is about the first one. */
  hosts: Host[];
  /** Hosts whose sessions the backends may not see, even those that an earlier night put in the bank. */
  withheld: Host[];
  notes?(read: Host[]): string[];
}

const ALL_HOSTS = SOURCES.map(({ name }) => name);
const titlesOf = (hosts: Host[]) =>
  sourcesOf(hosts)
    .map(({ title }) => title)
    .join(" and ");

/** Claude Code's history goes to any backend that the user chooses. Another host's goes only to its own. */
function maySee(backend: string, host: Host): boolean {
  if (host === "claude" || backend === "mock" || backend === "handoff") return true;
  return BACKENDS.some(({ name, seesHistoryOf }) => name === backend && seesHistoryOf === host);
}

/** The hosts that the user named, or else those that have history here and that every backend of the night may see. */
export async function chooseHosts(
  { config, places }: Context,
  projects: "all" | string[],
): Promise<HostsToRead> {
  const backends = Object.values(rolesOf(config)).map(({ name }) => name);
  const allowed = ALL_HOSTS.filter((host) => backends.every((backend) => maySee(backend, host)));
  const reading = (hosts: Host[], notes?: HostsToRead["notes"]) => ({
    hosts,
    withheld: ALL_HOSTS.filter((host) => !allowed.includes(host) && !hosts.includes(host)),
    notes,
  });
  if (config.transcript_source) return reading(sourcesOf(config.transcript_source).map(({ name }) => name));

  const present = await hostsWithHistory(places, projects);
  const readable = present.filter((host) => allowed.includes(host));
  const leftOut = present.filter((host) => !allowed.includes(host));
  const hosts: Host[] = readable.length > 0 ? readable : ["claude"];
  if (leftOut.length === 0) return reading(hosts, backends.includes("mock") ? describePreview : undefined);
  // Someone who has one host on the whole machine can mean no other history when they choose a backend.
  if ((await hostsWithHistory(places, "all")).length === 1) return reading(present);
  const source = present.length === 1 ? present[0] : "auto";
  return reading(hosts, () => [
    `Left out the sessions of ${titlesOf(leftOut)}, which this backend's provider may never have seen. --source ${source} includes them.`,
  ]);
}

function describePreview(hosts: Host[]): string[] {
  const suggested = hosts[0] ?? "claude";
  const leftOut = hosts.filter((host) => !maySee(suggested, host));
  if (leftOut.length === 0) return [];
  return [
    `This includes the sessions of ${titlesOf(leftOut)}. A night with --backend ${suggested} leaves them out, unless you add --source auto.`,
  ];
}
