// A subpath of its own, because every `ochre learn` asks this and few need to know more about hosts.
export { isRunByAgent } from "../hosts/agent.ts";
