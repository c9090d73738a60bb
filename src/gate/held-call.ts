// Extensions that load after the gate may change a call's input, and Pi has no hook behind the last of them.
// So they get a draft, while the input that the tool will get stays shut until the gate has seen the draft's final form.

import { isDeepStrictEqual } from "node:util";
import type { ToolCallEvent, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import type { Call } from "../model/fact.ts";

type Input = Call["input"];
type HandlerResult = ToolCallEventResult | undefined;

/** Unlike `structuredClone` it shares the texts, which may be whole files. */
function copyOf<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return structuredClone(value);
  const copy = { ...value };
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

function isSame(a: Input, b: Input): boolean {
  for (const key in a) {
    const holdsSame = Object.hasOwn(b, key) && (a[key] === b[key] || isDeepStrictEqual(a[key], b[key]));
    if (!holdsSame) return false;
  }
  return Object.keys(a).length === Object.keys(b).length;
}

/** Makes every access to a key of `input` call `open` first, which must put the plain values back. */
function shut(input: Input, open: () => void): void {
  const opened = (): Input => {
    open();
    return input;
  };
  for (const key of Object.keys(input))
    Reflect.defineProperty(input, key, { get: () => opened()[key], set: (value) => Reflect.set(opened(), key, value) });
}

function refill(input: Input, values: Input): void {
  for (const key of Object.keys(input)) if (!Object.hasOwn(values, key)) Reflect.deleteProperty(input, key);
  for (const key of Object.keys(values))
    Reflect.defineProperty(input, key, { value: values[key], writable: true, enumerable: true, configurable: true });
}

interface Sequel {
  /** Pi has gone on to another extension's handler. */
  othersFollow(): void;
  /** Pi has run every handler, and waits for this. */
  last(): Promise<HandlerResult>;
}

/**
 * A result that does not block. Pi reads its `block`, runs the other handlers, and returns it from an async function.
 * By then it has a `then`, so Pi waits for `last` and takes that as the result. With no other handler to wait for, Pi
 * looks for the `then` in the same step.
 */
class ResultThatEndsLater implements ToolCallEventResult {
  readonly #sequel: Sequel;
  #stage: "new" | "read" | "returned" = "new";

  constructor(sequel: Sequel) {
    this.#sequel = sequel;
  }

  get block(): boolean {
    this.#stage = "read";
    void Promise.resolve().then(() => this.#stage === "read" && this.#sequel.othersFollow());
    return false;
  }

  // biome-ignore lint/suspicious/noThenProperty: being awaited is its purpose.
  get then(): ((resolve: (result: Promise<HandlerResult>) => void) => void) | undefined {
    if (this.#stage === "new") return undefined;
    this.#stage = "returned";
    return (resolve) => resolve(this.#sequel.last());
  }
}

/** One `tool_call` event, from the gate's handler until its tool starts. */
export class HeldCall {
  /** A copy that nobody else can change. */
  readonly proposed: Call;
  /** What the gate's handler returns to Pi. */
  readonly result: Promise<HandlerResult>;
  /** False once Pi has gone on without the gate, which it does if a later handler returns a result of its own. */
  canWait = true;
  private readonly event: ToolCallEvent;
  private readonly input: Input;
  private tellPi: (result: HandlerResult) => void = () => undefined;
  private handedOn: { draft: Input; before: Input; resolve(changed: Call | undefined): void } | undefined;
  private isShut = false;
  /** What to put back into the input, if it was shut or the draft was changed. */
  private final: Input | undefined;

  constructor(event: ToolCallEvent) {
    this.event = event;
    this.input = event.input;
    this.proposed = { tool: event.toolName, input: copyOf(event.input) };
    this.result = this.nextResult();
  }

  /**
   * Lets the later extensions have the call, once, and resolves to it if they changed it.
   * `blockAtOnce` decides a changed call where Pi does not wait: its message is thrown from within the tool.
   */
  handOn(blockAtOnce: (changed: Call) => string | undefined): Promise<Call | undefined> {
    if (this.handedOn) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const draft = { ...this.input };
      this.handedOn = { draft, before: copyOf(draft), resolve };
      (this.event as { input: Input }).input = draft;
      const othersFollow = () => {
        this.isShut = true;
        shut(this.input, () => this.openAtOnce(blockAtOnce));
      };
      const last = () => {
        const result = this.nextResult();
        this.takeDraft();
        return result;
      };
      this.tellPi(new ResultThatEndsLater({ othersFollow, last }));
    });
  }

  /** The pass has ended. */
  finish(block: string | undefined): void {
    if (this.final && this.canWait) refill(this.input, this.final);
    this.tellPi(block === undefined ? undefined : { block: true, reason: block });
  }

  /** Pi is done with the call. If its tool never took the input, as when a later extension blocked it, the pass ends. */
  drop(): void {
    this.handedOn?.resolve(undefined);
  }

  private nextResult(): Promise<HandlerResult> {
    return new Promise((resolve) => {
      this.tellPi = resolve;
    });
  }

  private takeDraft(): Call | undefined {
    if (!this.handedOn) return undefined;
    const { draft, before, resolve } = this.handedOn;
    const changed = isSame(draft, before) ? undefined : { tool: this.proposed.tool, input: copyOf(draft) };
    if (changed || this.isShut) this.final = { ...draft };
    resolve(changed);
    return changed;
  }

  private openAtOnce(blockAtOnce: (changed: Call) => string | undefined): void {
    this.canWait = false;
    // A tool that swallows the error and reads again gets the input that was allowed.
    refill(this.input, this.handedOn?.before ?? {});
    const changed = this.takeDraft();
    const block = changed && blockAtOnce(changed);
    if (block) throw new Error(block);
    refill(this.input, this.final ?? {});
  }
}
