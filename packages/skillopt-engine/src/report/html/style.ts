import { html } from "./markup.ts";

export const STYLE = html`<style>
:root { color-scheme: light dark; --page: #faf8f4; --card: #fff; --ink: #241f17; --quiet: #655d50; --line: #e2dccf;
  --baseline: #46668a; --candidate: #9c5600; --good: #1c6b35; --bad: #a82a24; --added: #e2f4e4; --removed: #fce6e3; }
@media (prefers-color-scheme: dark) { :root { --page: #17150f; --card: #211e17; --ink: #ede7da; --quiet: #aaa18f;
  --line: #403a2d; --baseline: #8fb4d9; --candidate: #f0ab45; --good: #7bd394; --bad: #f5968e; --added: #1c3322; --removed: #42211e; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2.5rem 1rem 4rem; max-width: 62rem; background: var(--page); color: var(--ink);
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, blockquote p { font-family: Charter, "Iowan Old Style", Georgia, serif; }
h1 { margin: .3rem 0 .7rem; font-size: clamp(1.6rem, 4.5vw, 2.2rem); line-height: 1.15; }
h2 { margin: 2.5rem 0 0; font-size: 1.4rem; }
h3 { margin: .5rem 0; font-size: 1.2rem; font-weight: 600; line-height: 1.35; }
h3:first-child { margin-top: 0; }
h4 { margin: 0 0 .35rem; color: var(--quiet); font-size: .72rem; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
p, ul { margin: .35rem 0; }
ul { padding-left: 1.2rem; }
pre, code { font-family: ui-monospace, monospace; }
code { padding: .05em .3em; border-radius: .25rem; background: color-mix(in srgb, var(--line) 45%, transparent); font-size: .87em; }
pre { margin: 0; font-size: .82rem; line-height: 1.45; white-space: pre-wrap; }
summary { padding: .5rem 0; cursor: pointer; }
blockquote { margin: 0 0 .7rem; padding-left: .8rem; border-left: 2px solid var(--line); }
blockquote p { margin: 0; max-height: 12em; overflow: auto; font-size: 1.05rem; white-space: pre-wrap; }
dl { display: grid; grid-template-columns: auto 1fr; gap: .3rem 1.2rem; margin: 0; }
dt { color: var(--quiet); white-space: nowrap; } dd { margin: 0; }
dl + ul { margin-top: .8rem; padding-top: .8rem; border-top: 1px solid var(--line); }
.about, .quiet { color: var(--quiet); } .quiet { font-size: .85rem; }
.notice { margin-top: .8rem; padding: .5rem .8rem; border-left: 4px solid var(--baseline); background: var(--card); font-size: .92rem; }
.card { --accent: var(--quiet); margin-top: .9rem; padding: 1.2rem 1.3rem; background: var(--card); border: 1px solid var(--line); border-radius: .6rem; }
.verified { --accent: var(--good); } .suggested { --accent: var(--candidate); } .harmful { --accent: var(--bad); }
.verified, .suggested, .harmful { border-top: 3px solid var(--accent); }
.badge { margin-right: .3rem; padding: .1rem .6rem; border: 1px solid; border-radius: 1rem; color: var(--accent); font-weight: 600; }
.grounds { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: .8rem 2rem; margin: 1rem 0 .5rem; }
.task, .more, .choice { border-top: 1px solid var(--line); }
.card > .task:first-child { border-top: 0; }
.more > .task { margin-left: 1rem; }
.outcome { display: block; margin-left: 1rem; }
.choice { margin: 0; padding-top: .8rem; font-size: .92rem; }
.choice code { user-select: all; }
.sides { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: .6rem; margin: .2rem 0 .7rem; }
.sides > div { padding: .6rem .7rem; background: var(--page); border-radius: .4rem; }
.sides pre { max-height: 18rem; overflow: auto; color: var(--ink); }
.sides span { display: block; } .sides span + span { margin-top: .4rem; padding-top: .4rem; border-top: 1px solid var(--line); }
.accept, .improved { color: var(--good); } .reject, .regressed { color: var(--bad); } .inconclusive { color: var(--quiet); }
.baseline, .baseline h4 { color: var(--baseline); } .candidate, .candidate h4 { color: var(--candidate); }
svg { display: block; width: 100%; overflow: visible; }
svg text { fill: var(--quiet); font-size: 12px; }
.grid { stroke: var(--line); }
.mark { fill: currentColor; stroke: currentColor; stroke-width: 2; }
.simulated .mark:not(line) { fill: var(--card); }
.trend { padding: .5rem .5rem 0 1.5rem; }
.weeks { margin: .4rem 0 .8rem; overflow-x: auto; } .weeks .counts { font-size: 10px; }
.diff span { display: block; min-height: 1.45em; padding: 0 .4rem; font-size: inherit; }
.added { background: var(--added); } .removed { background: var(--removed); }
@media (max-width: 44rem) { .grounds, .sides { grid-auto-flow: row; } .card { padding: 1rem .8rem; } }
</style>`;
