const SLICE_MS = 5;

/** Works through a generator a few milliseconds at a time, so that keys are answered meanwhile. */
export class Background<T> {
  private readonly steps: Iterator<T>;
  private readonly take: (value: T) => boolean | undefined;
  private readonly onRest: (finished: boolean, error?: unknown) => void;
  private next: NodeJS.Immediate | undefined;

  /** `take` returns false to rest until `resume`. */
  constructor(
    steps: Iterator<T>,
    take: (value: T) => boolean | undefined,
    onRest: (finished: boolean, error?: unknown) => void,
  ) {
    this.steps = steps;
    this.take = take;
    this.onRest = onRest;
    this.resume();
  }

  resume(): void {
    this.next ??= setImmediate(() => this.work());
  }

  stop(): void {
    clearImmediate(this.next);
    this.steps.return?.();
  }

  private work(): void {
    this.next = undefined;
    try {
      for (const until = performance.now() + SLICE_MS; performance.now() < until; ) {
        const step = this.steps.next();
        if (step.done || this.take(step.value) === false) {
          this.onRest(step.done === true);
          return;
        }
      }
      this.resume();
    } catch (error) {
      this.onRest(true, error);
    }
  }
}
