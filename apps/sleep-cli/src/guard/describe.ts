import { hostTitle } from "@ochre/instruction-files/hosts";
import { describeMiss, type ListedRule } from "@ochre/rulebook";

/** Where an active guard is enforced, where it is only a rule in words, and which host misses it. */
export function describeGuardReach({ hosts }: Pick<ListedRule, "hosts">): string {
  const names = (via: string) =>
    new Intl.ListFormat("en").format(
      hosts.filter((each) => each.via === via).map(({ host }) => hostTitle(host)),
    );
  const sentences = [
    names("guard")
      ? `Enforced in ${names("guard")}.`
      : "No host enforces it yet: that takes `ochre install claude-code` or `ochre install opencode`.",
    names("file") && `In ${names("file")} it is delivered as a plain rule, and not enforced.`,
    ...hosts.map((each) => each.via === "none" && describeMiss(each, "this guard")),
  ];
  return sentences.filter(Boolean).join("\n");
}
