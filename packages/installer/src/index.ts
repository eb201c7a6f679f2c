export { applyPlan } from "./apply.ts";
export { findCavemanClashes } from "./caveman.ts";
export { diffOf } from "./diff.ts";
export { hasPlugin, inspectHost } from "./inspect.ts";
export type { Change, Plan } from "./plan.ts";
export { planInstall, planUninstall } from "./planner.ts";
export type { Problem } from "./report.ts";
export { INSTALL_HOSTS, type InstallHost, type Setup, toHost } from "./setup.ts";
