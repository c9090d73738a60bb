// The soak's own server on 127.0.0.1, the calls that fetch from it, and what must hold of them.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { letsRun } from "../../src/model/entry.ts";

const CONTENT = randomBytes(300_000);
const CHECKSUM = execFileSync("cksum", { input: CONTENT, encoding: "utf8" }).trim();

/** By the start of a call's tag: curl's words, and whether a rule decides. The rest ask. */
const ROUTES = {
  allowed: { words: "http://allowed.test", ruled: true },
  denied: { words: "http://denied.test", ruled: false },
  asked: { words: "http://asked.test" },
  port: { words: "http://127.0.0.1:$SOAK_PORT" },
  proxied: { words: "--noproxy '' http://127.0.0.1:$SOAK_PORT" },
  tunnelled: { words: "--noproxy '' --proxytunnel http://127.0.0.1:$SOAK_PORT" },
};
export const FETCHES = Object.keys(ROUTES).map((route) => `fetch-${route}`);
export const NETWORK_RULES = ["allow network allowed.test", "deny network denied.test"];

/** The lines of `work.sh`'s `case` that fetch, and write down what came. */
export const FETCH_CASES = Object.entries(ROUTES).map(
  ([route, { words }]) => `fetch-${route}-*) echo "$1 $(curl -sf ${words}/\${PWD##*/}/$1 | cksum)" >> fetched.txt ;;`,
);

/** It also stands in for the user's own proxy, so that no name is ever resolved. */
export async function startServer() {
  const requests = new Map();
  const server = createServer(({ url }, response) => {
    const { pathname } = new URL(url, "http://127.0.0.1");
    requests.set(pathname, (requests.get(pathname) ?? 0) + 1);
    response.end(CONTENT);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const proxy = `http://127.0.0.1:${port}`;
  return { requests, env: { SOAK_PORT: String(port), http_proxy: proxy, https_proxy: proxy } };
}

/** Each fetch of a worker, with what the log, the server and the call itself say of it. */
export function fetchesOf(worker, entries, { requests }) {
  const decided = entries.filter(
    ({ cwd, tool, resolution }) => cwd === worker.project && tool === "network" && resolution !== "waiting",
  );
  const resolutions = new Map(decided.map(({ input, resolution }) => [input.command, resolution]));
  const checksums = new Map(worker.linesOf("fetched.txt").map(([tag, ...sum]) => [tag, sum.join(" ")]));
  return worker.calls.flatMap(({ tag, call }) => {
    if (!tag?.startsWith("fetch-")) return [];
    const resolution = resolutions.get(call.input.command);
    const { ruled } = ROUTES[tag.split("-")[1]];
    return {
      name: `${worker.name} ${tag}`,
      resolution,
      isDisturbed: worker.cutShort.has(tag) || worker.failures.has(tag),
      isAllowed: ruled ?? letsRun(resolution) === true,
      isAnswered: ruled !== undefined || resolution === "user_approved" || resolution === "user_denied",
      arrivals: requests.get(`/${worker.name}/${tag}`) ?? 0,
      isWhole: checksums.get(tag) === CHECKSUM,
    };
  });
}

export const wrongConnections = (fetches) =>
  fetches
    .filter(({ isAllowed, arrivals }) => arrivals > (isAllowed ? 1 : 0))
    .map(({ name, arrivals, resolution }) => `${name}: arrived ${arrivals} times, logged as ${resolution}`);

/** A kill in the sandbox may cost the fetch that it hits. */
export const failedFetches = (fetches) =>
  fetches
    .filter(({ isDisturbed, isAnswered, isAllowed, isWhole }) => !isDisturbed && (!isAnswered || isAllowed !== isWhole))
    .map(
      ({ name, resolution, isWhole }) => `${name}: logged as ${resolution}, and ${isWhole ? "came" : "did not come"}`,
    );
