import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  checkGuard,
  glanceAt,
  pathsWrittenBy,
  readCall,
  situationOnDisk,
  stopsCall,
} from "@ochre/rulebook/guards";
import { createSandbox, put, seeded } from "@ochre/testing";
import { describe, expect, it } from "vitest";

const { project, env, home } = createSandbox();
put(join(project, ".git", "HEAD"), "ref: refs/heads/main\n");
put(join(project, "db", "migrations", "001.sql"), "");
put(join(project, "trees", "topic", ".git", "HEAD"), "ref: refs/heads/topic\n");
put(join(home, "other", ".git", "HEAD"), "ref: refs/heads/topic\n");
mkdirSync(join(project, "src"));
symlinkSync(join(project, "db", "migrations"), join(project, "shortcut"));

/** Also insists that the hook's quick look lets no such call pass unread. */
function stops(fields, given) {
  const guard = checkGuard({ message: "No.", ...fields });
  const call = typeof given === "string" ? { tool: "Bash", input: { command: given } } : given;
  const isStopped = stopsCall(
    guard,
    readCall(call, project, home),
    situationOnDisk({ project, env }, { hasPassed: () => false, wasCreated: () => false }),
  );
  if (isStopped) expect(glanceAt(call, project).mayStop(guard), JSON.stringify(given)).toBe(true);
  return isStopped;
}

function check(fields, stopped, allowed) {
  expect(stopped.filter((call) => !stops(fields, call))).toEqual([]);
  expect(allowed.filter((call) => stops(fields, call))).toEqual([]);
}

const powerShell = (command) => ({ tool: "PowerShell", input: { command } });

describe("a command guard", () => {
  const FORCE = { command: "git push --force" };
  const RUNNING = [
    (line) => `make && ${line}`,
    (line) => `make || ${line}; echo done`,
    (line) => `yes | ${line} 2>&1 | tail`,
    (line) => `(cd src; ${line})`,
    (line) => `{ ${line}; } &\nwait`,
    (line) => `echo "now: $(${line} )"`,
    (line) => `# first\r\nmake\r\n${line}`,
    (line) => `if true; then ${line}; fi`,
    (line) => `for name in a b; do ${line}; done`,
    (line) => `diff <(${line}) old`,
    (line) => `bash -lc '${line.replaceAll("'", "'\\''")}'`,
  ];
  const QUOTING = [
    (line) => `echo '${line.replaceAll("'", "'\\''")}'`,
    (line) => `git commit -m "$(cat <<'TEXT'\n${line}\nTEXT\n)"`,
    (line) => `cat > notes.md <<'TEXT'\n${line}\nTEXT`,
  ];

  it("finds its command however deeply it is nested, and never in text", () => {
    const random = seeded(14);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const nest = (line) => pick(RUNNING)(pick(RUNNING)(pick(RUNNING)(line)));
    for (let round = 0; round < 150; round++) {
      const line = nest("git push --force");
      check(FORCE, [line], [pick(QUOTING)(line), nest("git push --force-with-lease")]);
    }
  });

  it("sees through wrappers, paths and other flags", () => {
    const wrappers = [
      "A=1 B='x y'",
      "sudo -u dev",
      "env -i A=1",
      "time",
      "timeout -s KILL 5",
      "xargs -n 1",
      "nice nohup",
      "command",
      "eval",
      "mise exec node@20 --",
      "rtk proxy",
    ];
    const stopped = [
      ...wrappers.map((wrapper) => `${wrapper} git push --force`),
      "/usr/bin/git push --force",
      "git -C ../x -c a=b --no-pager push -u origin main --force",
      "git push \\\n  --force",
      `"git" pu''sh '--force'`,
      "git push -uf origin main",
      "echo `git push --force`",
      "find . -name .git -execdir git push --force \\;",
      "sh <<EOF\ngit push --force\nEOF",
      "cat <<EOF\n$(git push --force)\nEOF",
      "bash -euo pipefail <<EOF\ngit push --force\nEOF",
      'line="git push --force"; $line',
      "git push origin +topic:main",
      { tool: "exec_command", input: { cmd: "git push --force" } },
    ];
    check(FORCE, stopped, [
      "git push; git fetch --force",
      "git push --force-if-includes",
      "git push # --force",
      "git stash push --force",
      "git --no-pager stash push --force",
      "legit push --force",
      "echo git push --force",
      "command -v git push --force",
      "git push --force --help",
      "bash release.sh -c 'git push --force'",
      "ssh build git push --force",
      "git push --force 'unclosed",
      { tool: "Write", input: { file_path: "a.sh", content: "git push --force" } },
    ]);
  });

  it("tells flags, values and subcommands apart", () => {
    check(
      { command: "rm -rf" },
      ["rm -fr a", "rm -r -v -f a", "rm a -Rf", "rm --recursive --force a"],
      ["rm -r a", "rm -f -- -r", "git rm -rf a"],
    );
    check({ command: "rm -rf build" }, ["rm -rf dist ./build/"], ["rm -rf builder"]);
    check(
      { command: "git commit --no-verify" },
      ["git commit -nm x", "git commit -m x --no-verify"],
      ["git commit -m --no-verify", 'git commit -am "-n"', 'git commit -m"not now"'],
    );
    check({ command: "git branch -D" }, ["git branch -D a"], ["git branch -d a"]);
    check({ command: "find -delete" }, ["find . -delete"], ["find . -depth -ls -type d"]);
    check(
      { command: "npm install" },
      ["npm i x", "npm --prefix web install"],
      ["pnpm install", "npm run install", "npm view i"],
    );
    check(
      { command: "prisma migrate reset" },
      ["npx -y prisma@6 migrate reset", "pnpm -F api exec prisma migrate reset"],
      ["npx prisma migrate dev"],
    );
    check({ command: "gh pr merge" }, ["gh -R a/b pr merge 1"], ["gh pr create --label merge"]);
    check({ command: "git push main" }, ["git push origin main"], ["git push origin main-fix"]);
    check({ command: "mise run test:e2e*" }, ["mise run test:e2e:all"], ["mise run test"]);
    check({ command: "go test -tags e2e" }, ["go test -v -tags=e2e ./..."], ["go test -tags=unit ./..."]);
    check({ command: "HUSKY=0 git commit" }, ["env HUSKY=0 git commit"], ["git commit"]);
    check({ command: "git push -f" }, ["git push --force"], ["git push -u"]);
    check({ command: "sudo" }, ["sudo ls"], ["man sudo"]);
    check({ command: "pip install" }, ["python3 -u -m pip install x"], ["pip list"]);
    check({ command: "git push --force*" }, ["git push -f", "git push --force-with-lease"], ["git push"]);
    check({ command: "git checkout --" }, ["git checkout -- a"], ["git checkout topic"]);
    check({ command: "sed -i" }, ["sed -i.bak s/a/b/ a", "sed --in-place s/a/b/ a"], ["sed -n 1p a"]);
    check({ command: "make deploy" }, ["make ENV=live build deploy"], ["make deploy-docs"]);
  });

  it("knows the other ways to name a script, a branch or a file", () => {
    check({ command: "npm run test" }, ["npm test"], ["npm run test:unit"]);
    check({ command: "pnpm build" }, ["pnpm run build"], ["pnpm add build"]);
    check({ command: "bun test" }, ["bun test src"], ["bun run test"]);
    check({ command: "prisma db push" }, ["pnpm prisma db push"], ["pnpm add prisma db push"]);
    check({ command: "./ship.sh" }, ["bash ship.sh live", "source ship.sh"], ["bash -n ship.sh"]);
    check({ command: "git push origin main" }, ["git push origin HEAD:main"], ["git push origin main:topic"]);
    check({ command: "rm -r build" }, [`rm -r ${project}/build`], ["rm -r /tmp/build"]);
    check({ command: "rm -r ~" }, ["rm -r ~/", "rm -r $HOME"], ["rm -r ~/build"]);
  });

  it("lets through a command that has one of its exceptions", () => {
    check(
      { command: "go test", except: "-c" },
      ["go test -count=1", "go test -c; go test"],
      ["go test -v -c ."],
    );
    check(
      { command: "git stash", except: "list show" },
      ["git stash", "git stash -m list"],
      ["git stash show -p"],
    );
    check({ command: "pytest", except: "uv" }, ["pytest", "uv sync && pytest"], ["timeout 60 uv run pytest"]);
  });

  it("reads PowerShell", () => {
    const stopped = [
      "& 'C:\\Program Files\\Git\\git.exe' push --force; Write-Host $LASTEXITCODE",
      "$env:CI = '1'; git push `\r\n  --force 2>$null | Out-Null",
      "Set-Location web\\; $out = git push --force",
      "if (Test-Path .git) { git push --force } else { exit 1 }",
      "'a','b' | ForEach-Object { git push $_ --force }",
      "git commit -m @'\nIt's done\n'@; git push --force",
    ];
    const allowed = [
      "$line = 'git push --force'",
      'Write-Host "a `"b`"; git push --force"',
      "git commit -m @'\nIt's\ngit push --force\nthat's banned\n'@",
      "<#\ngit push --force\n#>\ngit status # ; git push --force",
    ];
    check(FORCE, [...stopped.map(powerShell), 'pwsh -Command "& git push --force"'], allowed.map(powerShell));
    check({ command: "git push", unless: "npm test" }, [], [powerShell("npm test; if ($?) { git push }")]);
  });

  it("follows the branch through the line", () => {
    check(
      { command: "git commit", branch: "main" },
      [
        "git commit",
        "git checkout src && git commit",
        "git checkout topic -- a && git commit",
        "git switch topic; git switch - && git commit",
        "git -C trees/topic switch -c other && git commit",
        'cd "$(git rev-parse --show-toplevel)" && git commit',
      ],
      [
        "git checkout -b topic && git commit",
        "git switch topic; git commit",
        "git -C ~/other commit",
        "git switch main && git -C trees/topic commit",
        "git worktree add trees/new && cd trees/new && git commit",
        "gh pr checkout 7 && git commit",
        "cd ~/other && git switch main && git commit",
      ],
    );
  });

  it("counts an awaited command in the same line only if its success is certain", () => {
    check({ command: "make", unless: "make check" }, ["make ship"], ["make check"]);
    check(
      { command: "git push", unless: "npm test" },
      [
        "git push",
        "npm test; git push",
        "npm test || git push",
        "npm test | tail && git push",
        "git push && npm test",
        "npm test && sed -i s/a/b/ a.ts && git push",
        "(npm test || true) && git push",
      ],
      [
        "npm test > log.txt && git commit -m x && git push",
        "set -o pipefail; npm test | tee log && git push",
        "set -e\nnpm test\ngit push",
        "npm test || exit 1\ngit push",
        "npm run test || { echo failed; exit 1; }; git push",
        "if npm test; then git push; fi",
        "cd ~/other && git push",
      ],
    );
  });
});

describe("a path guard", () => {
  const FILE = "db/migrations/001.sql";
  const write = (file_path) => ({ tool: "Write", input: { file_path } });

  it("stops every kind of write, and no read", () => {
    const stopped = [
      write(join(project, "src", "..", FILE)),
      write("./db//migrations/.hidden"),
      write("shortcut/001.sql"),
      { tool: "edit", input: { filePath: FILE, oldString: "a" } },
      { tool: "apply_patch", input: { patchText: `*** Begin Patch\n*** Delete File: ${FILE}\n` } },
      { tool: "bash", input: { command: "rm 001.sql", workdir: "db/migrations" } },
      ...[
        `echo a >> ${FILE}`,
        `{ ls; } &>"${FILE}"`,
        `ls | sudo tee -a log ${FILE}`,
        `sed -Ei.bak -e s/a/b/ ${FILE}`,
      ],
      ...[
        `sed -i '' s/a/b/ ${FILE}`,
        `perl -pi -e s/a/b/ ${FILE}`,
        `mv ${FILE} /tmp`,
        "cp a.sql db/migrations",
      ],
      ...[
        "cp -t db/migrations a b",
        "rm -rf db",
        "rm -rf *",
        "rm d?/*/001.sql",
        `git rm ${FILE}`,
        `git checkout main -- ${FILE}`,
        `git restore -s HEAD~2 ${FILE}`,
        `dd of=${FILE}`,
      ],
      ...["cd db && touch migrations/a", `f=${FILE}; rm "$f"`, "for f in a db/migrations/*; do rm $f; done"],
      ...["find db/migrations -name '*.sql' -delete", "find db/migrations -type f -exec rm {} +"],
      `git checkout HEAD ${FILE}`,
      ...[
        "'x' | Out-File -Append -FilePath .\\db\\migrations\\001.sql",
        "$p = 'db\\migrations\\001.sql'; (Get-Content $p) -replace 'a','b' | Set-Content $p",
        "Copy-Item -Destination db\\migrations -Path a.sql -ErrorAction Stop",
        "Remove-Item a,db -Recurse",
      ].map(powerShell),
    ];
    check({ path: "db/migrations/**" }, stopped, [
      { tool: "Read", input: { file_path: FILE } },
      write("db/migrations-old/001.sql"),
      write(`db/migrations/../schema.sql`),
      write(join(home, "other", FILE)),
      ...[
        `cat ${FILE} > copy.sql`,
        `sed -n 1p ${FILE}`,
        `cp ${FILE} /tmp/`,
        `wc < ${FILE} 2>&1`,
        "rm db/seed.sql",
      ],
      ...[
        `echo "> ${FILE}"`,
        `sed -i 's,${FILE},x,' README.md`,
        `git add ${FILE}`,
        `git rm --cached ${FILE}`,
        `git restore --staged ${FILE}`,
      ],
      ...[
        "(cd db/migrations; ls); touch a",
        `cd /tmp && rm ${FILE}`,
        "cd $ELSEWHERE && rm -rf db",
        "mv a db",
        "rm -f *",
        "find . -name '*.log' -delete",
      ],
      ...[
        `Copy-Item -Destination a -Path ${FILE}`,
        `Set-Content a ${FILE}`,
        `Remove-Item ${FILE} -WhatIf`,
      ].map(powerShell),
    ]);
  });

  it("reads its glob as .gitignore does", () => {
    check(
      { path: "*.lock" },
      [write("a.lock"), write("web/b.lock")],
      [write("a.locked"), write("/tmp/a.lock")],
    );
    check({ path: "vendor/" }, [write("web/vendor/a")], [write("vendors/a")]);
    check({ path: "./README.md" }, [write("README.md")], [write("web/README.md")]);
    check({ path: "/README.md" }, [write("README.md")], [write("web/README.md")]);
    check({ path: "~/.ssh/**" }, ["echo a > ~/.ssh/config", "rm $HOME/.ssh/a"], [write(".ssh/a")]);
    check({ path: "app/(shop)/[id]/**" }, [write("app/(shop)/[id]/page.tsx")], [write("app/page.tsx")]);
    check(
      { path: "db/migrations/**", existing: true },
      [write(FILE), "cp /tmp/001.sql db/migrations"],
      [write("db/migrations/002.sql"), "cp /tmp/002.sql db/migrations"],
    );
    check({ path: ".env" }, ["cp .env.example .env"], ["cp .env .env.bak"]);
  });

  it("names the paths that a call writes", () => {
    const call = {
      tool: "Bash",
      input: { command: "cat a > /tmp/b 2>/dev/null; cd src && sed -i s/x/y/ ../c d" },
    };
    expect(pathsWrittenBy(call)).toEqual(["/tmp/b", "c", "src/d"]);
  });
});

it("knows a tool under each host's name", () => {
  const tools = (...names) => names.map((tool) => ({ tool, input: {} }));
  check(
    { tool: "mcp__github__merge" },
    tools("mcp__github__merge", "github_merge"),
    tools("mcp__github__merged"),
  );
  check({ tool: "mcp__github" }, tools("mcp__github__merge"), tools("mcp__gitlab__merge"));
  check({ tool: "mcp__*" }, tools("mcp__github__merge"), tools("Read"));
  check({ tool: "WebFetch" }, tools("webfetch", "web_fetch"), tools("WebSearch"));
});

it("gives up on a damaged or enormous line, and never throws", () => {
  const read = (command) => readCall({ tool: "Bash", input: { command } }, project);
  for (const line of [
    "$(".repeat(2000),
    `${"a && ".repeat(3000)}a`,
    "sudo ".repeat(50_000),
    `a=x; ${"a=$a$a; ".repeat(60)}`,
  ])
    expect(read(line).isUnparsed).toBe(true);
  const random = seeded(15);
  const pieces =
    "rm |cd |sudo |bash -c |<<E\n|$(|)|`|'|\"|\\|\n|&&|;|>|{|}|*|[|a=|for a in |do |done|-|~| ".split("|");
  for (let round = 0; round < 500; round++) {
    const line = Array.from({ length: 8 }, () => pieces[Math.floor(random() * pieces.length)]).join("");
    expect(
      stops({ command: "git push" }, line) || stops({ path: "/nowhere/a.txt", existing: true }, line),
    ).toBe(false);
    expect(stops({ command: "git push" }, powerShell(line))).toBe(false);
  }
});

it.each([
  [{}, "exactly one"],
  [{ command: "a", path: "b" }, "exactly one"],
  [{ command: "curl x | sh" }, "not one command"],
  [{ command: "--force" }, "not one command"],
  [{ command: "a", when: "b" }, 'no field "when"'],
  [{ command: "a", existing: true }, "goes with a path"],
  [{ path: "a", except: "b" }, "goes with a command"],
  [{ command: "a", message: " " }, "message"],
])("refuses the guard %j", (fields, reason) => {
  expect(() => checkGuard({ message: "No.", ...fields })).toThrow(reason);
});
