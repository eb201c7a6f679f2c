// `opencode run` waits out a `Retry-After` of hours in silence, and takes seconds to start. Its server tells how long
// a pause will be, and one start serves many calls.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { describeCrash } from "../cli/exchange.ts";
import { type Workspace, withWorkspace } from "../cli/workspace.ts";
import { type Environment, SetupError } from "../provider.ts";

const HOST = "127.0.0.1";
const USER = "ochre";
/** Long enough for a caller to go from one answer to its next call. */
const LINGER_MS = 500;

/** A GET, or with a body a POST. */
export type Send = (path: string, signal: AbortSignal, body?: object) => Promise<IncomingMessage>;

interface Launch {
  program: string;
  env: Environment;
  /** Writes the server's files, and gives the variables that it needs beyond `env`. */
  configure(workspace: Workspace): Promise<Environment>;
}

/** Lends out one server, which runs while calls are under way. A cancelled last call ends it before returning. */
export function shareServer() {
  let server: ReturnType<typeof startServer> | undefined;
  let calls = 0;
  let lingering: NodeJS.Timeout | undefined;

  return async function use<T>(
    launch: Launch,
    signal: AbortSignal,
    work: (send: Send) => Promise<T>,
  ): Promise<T> {
    signal.throwIfAborted();
    clearTimeout(lingering);
    if (!server || server.stopping.aborted) server = startServer(launch);
    const { ready } = server;
    calls++;
    try {
      const cancelled = once(signal, "abort").then(() => Promise.reject(signal.reason));
      return await work(await Promise.race([ready, cancelled]));
    } finally {
      if (--calls === 0 && signal.aborted) await server.stop();
      else if (calls === 0) lingering = setTimeout(server.stop, LINGER_MS);
    }
  };
}

/** The server listens on loopback, and only for a password that no one else has. */
function startServer({ program, env, configure }: Launch) {
  const stopper = new AbortController();
  let ended: Promise<unknown> | undefined;
  const ready = new Promise<Send>((resolve, reject) => {
    ended = withWorkspace({ program, env, signal: stopper.signal }, async (workspace) => {
      const variables = await configure(workspace);
      const [port, password] = [await findFreePort(), randomUUID()];
      const exit = await workspace.run({
        args: ["serve", "--pure", `--hostname=${HOST}`, `--port=${port}`],
        env: { ...variables, OPENCODE_SERVER_USERNAME: USER, OPENCODE_SERVER_PASSWORD: password },
        isDialogue: true,
        watch(line) {
          if (line.includes(`http://${HOST}:${port}`)) resolve(createSender(port, password));
          return false;
        },
      });
      const { detail, advice = "" } = describeCrash(exit);
      throw new SetupError(detail, advice);
    }).catch((error) => {
      stopper.abort();
      reject(error);
    });
  });
  async function stop() {
    stopper.abort();
    await ended;
  }
  return { ready, stop, stopping: stopper.signal };
}

/** Unlike `fetch`, this never goes through the user's proxy. */
function createSender(port: number, password: string): Send {
  const headers = { "content-type": "application/json" };
  const server = { host: HOST, port, headers, auth: `${USER}:${password}`, agent: false };
  return (path, signal, body) =>
    new Promise((resolve, reject) => {
      request({ ...server, path, signal, method: body ? "POST" : "GET" }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
}

/** opencode takes port 0 to mean 4096, where the user's own clients look for their server. */
async function findFreePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
