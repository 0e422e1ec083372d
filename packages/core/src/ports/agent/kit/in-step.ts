import type { SessionEvent } from "../transcripts.ts";

/** The events of several sub-agents, handed out in order of time between those of their session. */
export class InStep {
  private readonly streams: { next: SessionEvent; rest: Iterator<SessionEvent> }[] = [];

  add(rest: Iterator<SessionEvent>): void {
    const { done, value: next } = rest.next();
    if (done) return;
    const later = this.streams.findIndex((stream) => stream.next.time > next.time);
    this.streams.splice(later < 0 ? this.streams.length : later, 0, { next, rest });
  }

  *until(time: number): Generator<SessionEvent> {
    for (let first = this.streams[0]; first && first.next.time <= time; first = this.streams[0]) {
      this.streams.shift();
      yield first.next;
      this.add(first.rest);
    }
  }
}
