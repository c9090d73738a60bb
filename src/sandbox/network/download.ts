import type { OnReadOpts, Socket } from "node:net";
import type { Writable } from "node:stream";

/** Each write wakes the client, which costs more than the copy. Only a connection that fills its buffer gets a larger one. */
const BUFFER_BYTES = { first: 64 * 1024, most: 2 * 1024 * 1024 };

/** Carries what a server sends through one buffer. A stream makes a new one for each 64 KB, at half the speed. */
export class Download implements OnReadOpts {
  private readonly receiver: Writable;
  private server: Socket | undefined;
  private space = Buffer.allocUnsafeSlow(BUFFER_BYTES.first);

  /** The receiver must be done with each piece when it calls back, since the next read overwrites it. */
  constructor(receiver: Writable) {
    this.receiver = receiver;
  }

  from(server: Socket): void {
    this.server = server;
  }

  /** The socket asks after each read. */
  readonly buffer = (): Buffer => this.space;

  /** Reading pauses until the receiver has taken all that the buffer holds. */
  readonly callback = (bytes: number): boolean => {
    let isTaken = false;
    this.receiver.write(this.space.subarray(0, bytes), () => isTaken || this.server?.resume());
    isTaken = this.receiver.writableLength === 0;
    if (bytes === this.space.length && bytes < BUFFER_BYTES.most) this.space = Buffer.allocUnsafeSlow(2 * bytes);
    return isTaken;
  };
}
