import { defineConfig, type Options } from "tsup";

const HOOKS = [
  "session-start",
  "subagent-start",
  "rules-page",
  "prompt",
  "tool-failure",
  "tool-result",
  "tool-recorded",
  "session-end",
  "tool-approval",
  "tool-guard",
  "tool-done",
];

/** What most calls of a hook never reach. See `src/late.ts`. */
const LATE = ["guards", "learnings", "prompt", "run-ochre", "start", "worktrees"];

/** Without this, a Node module is still loaded after the code that used it has been dropped. */
const dropUnusedBuiltins: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "drop-unused-builtins",
  setup(build) {
    // Node 12 does not know the prefix.
    build.onResolve({ filter: /^node:/ }, ({ path }) => ({
      path: path.slice("node:".length),
      external: true,
      sideEffects: false,
    }));
  },
};

export default defineConfig({
  entry: Object.fromEntries([
    ...HOOKS.map((name) => [name, `src/${name}.ts`]),
    ...LATE.map((name) => [`late-${name}`, `src/late/${name}.ts`]),
  ]),
  outDir: "bundle",
  // CommonJS: starting the ES module loader costs more than a hook's whole budget.
  format: "cjs",
  // A Node that is too old has to parse a hook before it can say so.
  target: "node12",
  noExternal: [/./],
  minify: true,
  clean: true,
  silent: true,
  esbuildPlugins: [dropUnusedBuiltins],
  removeNodeProtocol: false,
  esbuildOptions(options) {
    options.conditions = ["@ochre/source"];
    // The `main` file of jsonc-parser loads its parts in a way that no bundler can follow.
    options.mainFields = ["module", "main"];
    options.lineLimit = 500;
  },
});
