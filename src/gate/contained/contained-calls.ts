// Runs each bash call where its verdict says. A call that was judged as contained runs contained, or not at all.
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { BashOperations, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { PiFolders } from "../../config/locate.ts";
import { OWN_FOLDER } from "../../judge/judge.ts";
import { socketFolder } from "../../link/sockets.ts";
import { childOf, isWithin } from "../../matching/paths.ts";
import type { SandboxFault, SandboxNotice } from "../../model/containment.ts";
import { messageOf } from "../../model/errors.ts";
import type { Call, PathFact } from "../../model/fact.ts";
import { containmentOf } from "../../policy/containment.ts";
import type { ProcessEnding } from "../../sandbox/backend.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { TEMP, tempNameOf } from "../../sandbox/temp-names.ts";
import { NOT_CLEARED, wordFault, wordHint, wordNotice, wordObstacle } from "../../wording/sandbox.ts";
import type { Judging } from "../judging.ts";
import type { OwnTemp } from "../own-temp.ts";
import type { Judgement, Ruling } from "../ruling.ts";
import type { Running, RunningCall } from "../running.ts";
import { Availability } from "./availability.ts";
import { GatedNetwork, type NetworkParts } from "./call-network.ts";

type SandboxBundle = typeof import("../../sandbox/index.ts");
type Exec = BashOperations["exec"];

interface ContainedParts extends NetworkParts {
  pi: ExtensionAPI;
  piFolders: PiFolders;
  judging: Judging;
  running: Pick<Running, "get">;
  ownTemp: OwnTemp;
  warn(message: string): void;
}

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const OUTPUT_FOR_NAMES = 64 * 1024;

/** The sessions of one process, such as a Pi and its subagents, share it. */
let loadedBundle: SandboxBundle | undefined;

async function loadBundle(): Promise<SandboxBundle> {
  const { load } = createRequire(import.meta.url)(`${OWN_FOLDER}/bin/load.js`);
  loadedBundle ??= (await load("sandbox", "", { grows: true })) as SandboxBundle;
  return loadedBundle;
}

const isWrite = ({ access }: PathFact): boolean => access === "write" || access === "remove";

/** In the forms that Pi's own operations have. */
function resultOf(ending: ProcessEnding, timeout: number | undefined): { exitCode: number } {
  if (ending.kind === "exited") return { exitCode: ending.code };
  if (ending.kind === "fault") throw new Error(`[gatehouse] ${wordFault(ending.fault)}`);
  throw new Error(ending.kind === "aborted" ? "aborted" : `timeout:${timeout}`);
}

export class ContainedCalls {
  readonly availability: Availability;
  private readonly parts: ContainedParts;
  private loading: Promise<{ sandbox: Sandbox; bundle: SandboxBundle }> | undefined;
  /** What the calls of this turn were cleared to write, and which is therefore no contained program's doing. */
  private readonly clearedWrites = new Set<string>();
  /** The names in /tmp that calls were cleared to make since the last contained one. */
  private readonly tempNames = new Set<string>();
  /** What the model has yet to hear. */
  private readonly untold: string[] = [];

  constructor(parts: ContainedParts) {
    const { pi, judging } = parts;
    const { givenCwd: cwd, shell } = judging.knowledge;
    this.parts = parts;
    this.availability = new Availability({ pi, judging, cwd, shell, choose: (...given) => this.choose(...given) });
  }

  /** A call of any tool has been cleared. */
  noteCleared({ judgement }: Ruling): void {
    for (const fact of judgement?.facts.facts ?? []) {
      if (fact.kind !== "path" || !isWrite(fact)) continue;
      this.clearedWrites.add(fact.path).add(fact.real ?? fact.path);
      const name = fact.zone === "scratch" ? tempNameOf(fact.path) : undefined;
      if (name) this.tempNames.add(name);
    }
  }

  async endTurn(): Promise<void> {
    const loaded = await this.loading?.catch(() => undefined);
    this.tell((await loaded?.sandbox.sweep()) ?? []);
    this.clearedWrites.clear();
  }

  async close(): Promise<void> {
    const loaded = await this.loading?.catch(() => undefined);
    this.tell((await loaded?.sandbox.close()) ?? []);
  }

  private async choose(toolCallId: string, input: Call["input"], onHost: BashOperations): Promise<BashOperations> {
    const { running } = this.parts;
    const given = { ...input };
    const isCleared = () => isDeepStrictEqual({ ...running.get(toolCallId)?.ruling.call.input }, given);
    // Reading the input shows the gate what later extensions made of it, and its ruling follows.
    if (!isCleared()) await setImmediate();
    const call = running.get(toolCallId);
    const judgement = call?.ruling.judgement;
    if (!call || !judgement || !isCleared()) throw new Error(`[gatehouse] ${NOT_CLEARED}`);
    if (judgement.verdict.runs === "contained")
      return { exec: (...words) => this.runContained(call, judgement, ...words) };
    return judgement.verdict.runs ? { exec: (...words) => this.runOnHost(onHost, ...words) } : onHost;
  }

  private async runContained(call: RunningCall, judgement: Judgement, ...[command, cwd, options]: Parameters<Exec>) {
    const { judging, ownTemp, piFolders } = this.parts;
    const { onData, signal, timeout, env = process.env } = options;
    if (timeout !== undefined && !(timeout > 0))
      throw new Error("Invalid timeout: must be a positive number of seconds");
    const { sandbox, bundle } = await this.load();
    const network = new GatedNetwork(this.parts, judgement, call.source);
    const ownTempNames = [...this.tempNames].filter((name) => ownTemp.has(childOf(TEMP, name)));
    for (const name of ownTempNames) this.tempNames.delete(name);

    const { ending, hint, notices } = await sandbox.run({
      ...{ command, cwd, env, onData, signal, network, ownTempNames },
      shell: judging.knowledge.shell.path?.replace(/^~(?=\/)/, () => piFolders.home),
      timeoutMs: timeout && Math.min(timeout * 1000, LONGEST_TIMEOUT_MS),
      containment: containmentOf(judgement.verdict),
      judge: bundle.pathJudgeFor(judging.reader.read(), judging.session(), judging.contextOf("bash")),
      leftOut: call.leftOut.map(({ path }) => path),
      isExpected: (path) => this.isExpected(path),
    });
    if (sandbox.tempFolder) ownTemp.addFolder(sandbox.tempFolder);
    const refused = [...network.refused, ...notices.flatMap((each) => (each.kind === "set-aside" ? each.path : []))];
    if (hint && "path" in hint && hint.path) refused.push(hint.path);
    if (network.reached.size > 0) call.contained.hosts = [...network.reached];
    if (refused.length > 0) call.contained.refused = refused;

    this.tell(notices);
    if (ending.kind === "fault") this.noteFault(ending.fault);
    else this.addLines(onData, hint && wordHint(hint, piFolders));
    return resultOf(ending, timeout);
  }

  private async runOnHost(onHost: BashOperations, ...[command, cwd, options]: Parameters<Exec>) {
    if (!this.loading && !command.includes(`${TEMP}/`)) return onHost.exec(command, cwd, options);
    const { sandbox } = await this.load();
    const ended = await sandbox.hostCallStarts(command);
    let output = "";
    const onData = (data: Buffer) => {
      if (output.length < OUTPUT_FOR_NAMES) output += data;
      options.onData(data);
    };
    try {
      return await onHost.exec(command, cwd, { ...options, onData });
    } finally {
      this.tell(await ended(output));
      if (sandbox.tempFolder) this.parts.ownTemp.addFolder(sandbox.tempFolder);
      this.addLines(options.onData, undefined);
    }
  }

  /** An "always" for a host makes the project's policy folder while the call runs. The gate accepts its own changes. */
  private isExpected(made: string): boolean {
    const { reader } = this.parts.judging;
    if ([...this.clearedWrites].some((path) => isWithin(path, made))) return true;
    const { accepted, problems } = reader.read();
    return made === reader.project.folder && accepted === undefined && problems.length === 0;
  }

  private noteFault(fault: SandboxFault): void {
    if (fault.kind === "unavailable") this.availability.giveUp(fault.obstacle);
    this.parts.warn(wordFault(fault));
  }

  private tell(notices: SandboxNotice[]): void {
    for (const notice of notices) {
      const sentence = wordNotice(notice, this.parts.piFolders);
      this.untold.push(sentence);
      if (notice.kind !== "temp-name-taken") this.parts.warn(sentence);
    }
  }

  private addLines(onData: (data: Buffer) => void, hint: string | undefined): void {
    const lines = [...this.untold.splice(0), ...(hint ? [hint] : [])];
    if (lines.length > 0) onData(Buffer.from(lines.map((line) => `\n[gatehouse] ${line}`).join("")));
  }

  /** A bundle that failed to load is tried again by the next call. */
  private load(): Promise<{ sandbox: Sandbox; bundle: SandboxBundle }> {
    this.loading ??= this.loadAnew().catch((error) => {
      this.loading = undefined;
      throw new Error(`[gatehouse] ${wordFault({ kind: "start-failed", detail: messageOf(error) })}`);
    });
    return this.loading;
  }

  private async loadAnew(): Promise<{ sandbox: Sandbox; bundle: SandboxBundle }> {
    const { piFolders } = this.parts;
    const { programs, obstacle } = this.availability.probe();
    if (!programs) throw new Error(wordObstacle(obstacle));
    const bundle = await loadBundle();
    const options = { piFolders, programs, ownFolder: OWN_FOLDER, socketFolder: socketFolder(piFolders.agentDir) };
    return { bundle, sandbox: new bundle.Sandbox(options) };
  }
}
