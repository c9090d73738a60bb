// Carries a server's answer to one plain HTTP request. Node's parser copies all that it reads, so it gets only the head.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Duplex, Writable } from "node:stream";
import { Body, HeadEnd } from "./framing.ts";

type Done = () => void;

export class AnswerRelay {
  /** Takes the server's bytes, and is done with each piece when it calls back. */
  readonly fromServer = new Writable({
    write: (bytes, _encoding, done) => (this.body ? this.send(this.body, bytes, done) : this.takeHead(bytes, done)),
  });
  private readonly response: ServerResponse;
  private readonly headEnd = new HeadEnd();
  private server: Socket | undefined;
  private body: Body | undefined;
  /** What came in one read with the head. The server is not read until it has been sent. */
  private afterHead: { bytes: Buffer; done: Done } | undefined;
  private readonly connection = new Duplex({
    read: () => {},
    write: (bytes, _encoding, done) => this.server?.write(bytes, done),
    destroy: (error, done) => {
      this.server?.destroy();
      done(error);
    },
  });

  constructor(response: ServerResponse) {
    this.response = response;
  }

  /** What the request must use in place of the server's socket. */
  connectionTo(server: Socket): Duplex {
    this.server = server;
    server.on("error", (error) => this.connection.destroy(error)).on("end", () => this.connection.push(null));
    return this.connection;
  }

  /** Once the head has been passed on. */
  passBody(answer: IncomingMessage): void {
    const { response, afterHead } = this;
    // The parser still knows whether an answer may end where it does: with its head, or with its connection.
    answer.on("end", () => response.end()).on("error", () => response.writableEnded || response.destroy());
    // An answer that came through the user's own proxy has its body in the stream.
    if (!afterHead) return void answer.pipe(response, { end: false });
    answer.resume();
    if (answer.complete) return;
    this.body = new Body(answer.headers);
    this.send(this.body, afterHead.bytes, afterHead.done);
  }

  private takeHead(bytes: Buffer, done: Done): void {
    const end = this.headEnd.findIn(bytes);
    if (end !== undefined) this.afterHead = { bytes: bytes.subarray(end), done };
    this.connection.push(Buffer.from(bytes.subarray(0, end)));
    if (end === undefined) done();
  }

  private send(body: Body, bytes: Buffer, done: Done): void {
    const { response } = this;
    try {
      const content = body.contentOf(bytes);
      const last = content.pop();
      for (const piece of content) response.write(piece);
      if (last) response.write(last, () => done());
      if (body.isWhole) response.end();
      if (!last) done();
    } catch {
      response.destroy();
    }
  }
}
