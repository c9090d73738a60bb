export const ARMING_MS = 400;
/** A held key starts to repeat within this time, and then repeats faster than the next. */
const REPEAT_DELAY_MS = 1100;
const REPEAT_GAP_MS = 130;

/** Keeps typing, a held key and a paste from answering an ask. The pane and Pi's dialog each have one. */
export class Arming {
  armed = false;
  private shown: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private deferred: NodeJS.Timeout | undefined;
  private last = { key: "", time: 0 };
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  /** Tells which ask is on screen, if any. Another ask starts the wait anew. */
  show(id: string | undefined): void {
    if (id === this.shown) return;
    this.shown = id;
    this.restart();
  }

  /** Every key and paste comes here. `answer` runs only if the key was pressed on purpose, for the ask on screen. */
  press(key: string, answer?: () => void): void {
    const { armed, last } = this;
    this.last = { key, time: Date.now() };
    this.restart();
    if (!armed || !answer) return;
    // The first repeat of a held key comes late enough to pass for a new press. Only the second gives it away.
    if (key === last.key && this.last.time - last.time < REPEAT_DELAY_MS) this.deferred = setTimeout(answer, REPEAT_GAP_MS);
    else answer();
  }

  private restart(): void {
    clearTimeout(this.timer);
    clearTimeout(this.deferred);
    if (this.shown !== undefined) this.timer = setTimeout(() => this.set(true), ARMING_MS);
    this.set(false);
  }

  private set(armed: boolean): void {
    if (armed === this.armed) return;
    this.armed = armed;
    this.onChange();
  }
}
