import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { readTextFile, updateTextFile, withLock, writeTextFile } from "@ochre/instruction-files";
import { createSandbox, put, seeded } from "@ochre/testing";
import { build } from "tsup";
import { beforeAll, describe, expect, test, vi } from "vitest";

const modeOf = (path) => fs.statSync(path).mode & 0o777;

describe("text files", () => {
  test("a write replaces neither a pipe nor a folder", async () => {
    const { project } = createSandbox();
    const pipe = join(project, "pipe");
    execFileSync("mkfifo", [pipe]);
    for (const path of [pipe, project])
      await expect(writeTextFile(path, "x")).rejects.toMatchObject({ code: "not_text" });
    expect(fs.statSync(pipe).isFIFO()).toBe(true);
  });

  test("an update keeps the byte-order mark, line endings, permissions and link", async () => {
    const { project } = createSandbox();
    const real = put(join(project, "AGENTS.md"), "\uFEFF一\r\n");
    const link = join(project, "CLAUDE.md");
    fs.chmodSync(real, 0o664);
    fs.symlinkSync("AGENTS.md", link);
    expect(await updateTextFile(link, (text) => `${text}二`, { within: project })).toBe(true);
    expect(await updateTextFile(link, (text) => text)).toBe(false);
    expect(fs.readFileSync(real, "utf8")).toBe("\uFEFF一\r\n二");
    expect([modeOf(real), fs.readlinkSync(link)]).toEqual([0o664, "AGENTS.md"]);
    expect(fs.readdirSync(project)).toEqual(["AGENTS.md", "CLAUDE.md"]);
  });

  test("hard-linked twins stay one file as it grows and shrinks", async () => {
    const { project } = createSandbox();
    const [path, twin] = [put(join(project, "AGENTS.md"), "Start"), join(project, "CLAUDE.md")];
    fs.linkSync(path, twin);
    for (const text of ["Start, and 一 more\n", "Less", ""]) {
      await updateTextFile(path, () => text);
      expect([fs.readFileSync(twin, "utf8"), fs.statSync(twin).nlink]).toEqual([text, 2]);
    }
  });

  test("a read-only file is refused, unless nothing would change", async () => {
    const path = put(join(createSandbox().project, "CLAUDE.md"), "Mine");
    fs.chmodSync(path, 0o444);
    expect(await updateTextFile(path, (text) => text)).toBe(false);
    await expect(updateTextFile(path, () => "x")).rejects.toMatchObject({ code: "read_only" });
    expect([fs.readFileSync(path, "utf8"), modeOf(path)]).toEqual(["Mine", 0o444]);
  });

  test("a write clears abandoned drafts and spares live ones, whatever its clock says", async () => {
    const { project } = createSandbox();
    const path = join(project, "CLAUDE.md");
    const [live, abandoned] = ["live", "old"].map((name) =>
      dirname(put(join(project, ".git", `.ochre-draft-${name}`, "draft"), "")),
    );
    fs.utimesSync(abandoned, 0, 0);
    vi.setSystemTime(Date.now() + 86_400_000);
    await writeTextFile(path, "y").finally(vi.useRealTimers);
    expect([live, abandoned].map(fs.existsSync)).toEqual([true, false]);
  });

  test("a dangling link is written through, into private new folders", async () => {
    const { project } = createSandbox();
    const link = join(project, "link");
    fs.symlinkSync("docs/rules.md", link);
    expect(await readTextFile(link)).toBeUndefined();
    await writeTextFile(link, "x", { mode: 0o600 });
    expect(fs.readFileSync(join(project, "docs/rules.md"), "utf8")).toBe("x");
    expect([modeOf(link), modeOf(join(project, "docs"))]).toEqual([0o600, 0o700]);
  });

  test.each(["link", "link/deep/file.md", "../shop-other/file.md", ".git/config"])(
    "%s cannot leave the folder",
    async (name) => {
      const { project } = createSandbox();
      fs.symlinkSync("../shop-other", join(project, "link"));
      const update = updateTextFile(join(project, name), () => "x", { within: project });
      await expect(update).rejects.toMatchObject({ code: "outside" });
      expect(fs.existsSync(`${project}-other`)).toBe(false);
    },
  );

  test.each([
    ["UTF-16", Buffer.from("\uFEFFhi", "utf16le")],
    ["UTF-16 without a mark", Buffer.from("hi", "utf16le")],
    ["GBK", Buffer.from([0xd6, 0xd0, 0xce, 0xc4])],
  ])("%s is refused and left alone", async (_, bytes) => {
    const path = put(join(createSandbox().project, "CLAUDE.md"), bytes);
    await expect(updateTextFile(path, () => "x")).rejects.toThrow(/CLAUDE.md is not UTF-8/);
    expect(fs.readFileSync(path)).toEqual(bytes);
  });

  test("a folder and a huge file are refused", async () => {
    const { project } = createSandbox();
    const path = put(join(project, "big.md"), "");
    fs.truncateSync(path, 65 * 2 ** 20);
    await expect(readTextFile(path)).rejects.toMatchObject({ code: "too_large" });
    await expect(readTextFile(project)).rejects.toMatchObject({ code: "not_text" });
  });
});

describe.concurrent("across processes", () => {
  const { root } = createSandbox();
  beforeAll(() =>
    build({
      entry: { library: fileURLToPath(new URL("../src/index.ts", import.meta.url)) },
      outDir: root,
      outExtension: () => ({ js: ".cjs" }),
      noExternal: [/./],
      config: false,
      silent: true,
    }),
  );
  const script = (code, path) => [
    "-e",
    `const library = require(process.argv[1]), path = process.argv[2]; ${code}`,
    join(root, "library.cjs"),
    path,
  ];
  const exitCode = async (child) => (await once(child, "exit"))[0];

  async function hold(path) {
    const code =
      "library.withLock(path, () => new Promise((done) => { console.log(); setTimeout(done, 60000); }))";
    const child = spawn(process.execPath, script(code, path));
    await once(child.stdout, "data");
    return child;
  }

  test("24 writers that share only the file queue behind a killed holder", { tags: ["slow"] }, async () => {
    const path = join(root, "count");
    const holder = await hold(path);
    const code = "library.updateTextFile(path, (text = '') => text + 'x')";
    const exits = Array.from({ length: 24 }, (_, index) =>
      exitCode(spawn(process.execPath, script(code, path), { env: { TMPDIR: join(root, `tmp-${index}`) } })),
    );
    holder.kill("SIGKILL");
    expect(await Promise.all(exits)).toEqual(Array(24).fill(0));
    expect(await readTextFile(path)).toBe("x".repeat(24));
  });

  test("without waiting, a live holder refuses and a dead one is replaced", { tags: ["slow"] }, async () => {
    const path = join(root, "night");
    const holder = await hold(path);
    const refusal = await withLock(path, () => "ran", { wait: false }).catch((error) => error.code);
    holder.kill("SIGKILL");
    await exitCode(holder);
    expect(refusal).toBe("locked");
    expect(await withLock(path, () => "ran", { wait: false })).toBe("ran");
  });

  test("a failed action frees the lock", async () => {
    const path = join(root, "failing");
    await expect(withLock(path, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
    expect(await withLock(path, () => "ran", { wait: false })).toBe("ran");
  });

  test("a kill in the middle of a write leaves a whole file and nothing that git shows", {
    tags: ["slow"],
  }, async () => {
    const { project } = createSandbox();
    const git = (...args) =>
      execFileSync("git", ["--git-dir", join(root, "git"), "--work-tree", project, ...args]);
    git("init", "--quiet");
    const size = 2_000_000;
    const write = `library.updateTextFile(path, (text) => (text[0] === "a" ? "b" : "a").repeat(${size}))`;
    const code = `(async () => { for (;;) { await ${write}; console.log(); } })()`;
    const random = seeded(7);
    const names = ["1.md", "2.md", "3.md", "4.md", "5.md", "6.md"];
    for (const name of names) {
      const path = put(join(project, name), "a");
      // With neither a .git nor a temporary folder, drafts lie beside the file.
      const child = spawn(process.execPath, script(code, path), { env: { TMPDIR: join(root, "missing") } });
      await once(child.stdout, "data");
      await sleep(random() * 30);
      child.kill("SIGKILL");
      await exitCode(child);
      const text = await readTextFile(path);
      expect(text === text[0].repeat(size)).toBe(true);
    }
    expect(fs.readdirSync(project).length).toBeGreaterThan(names.length);
    expect(git("status", "--porcelain", "--ignored").toString()).toBe(
      names.map((name) => `?? ${name}\n`).join(""),
    );
  });

  test.each(["alone", "hard-linked"])(
    "a write that runs out of room leaves the old text: %s",
    async (kind) => {
      const path = put(join(root, kind), "old");
      if (kind === "hard-linked") fs.linkSync(path, `${path}.twin`);
      const write = script("library.writeTextFile(path, 'x'.repeat(100000))", path);
      const child = spawn("sh", [
        "-c",
        'ulimit -c 0; ulimit -f 8; exec "$@"',
        "sh",
        process.execPath,
        ...write,
      ]);
      expect(await exitCode(child)).not.toBe(0);
      expect(await readTextFile(path)).toBe("old");
    },
  );
});
