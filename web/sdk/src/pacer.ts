import type { Snapshot } from "./gen/matchd/v1/socket_pb.js";

/** How early an input should arrive even when the link is at its slowest. */
const MARGIN_TICKS = 1;
/** How long a slow arrival is remembered: enough to see jitter, and little enough to follow drift. */
const MEMORY_TICKS = 120;
/** Ticks of steering a tick: quickly forward, since late inputs hurt, and gently back. Past a jump it is set outright. */
const STEER_FORWARD = 0.25,
  STEER_BACK = 0.05,
  JUMP_TICKS = 10;
/** What one report can add, so that a stalled link does not fling the clock ahead. */
const MAX_RISE_TICKS = 4;

/**
 * Works out which tick to stamp an input with, so that it arrives just in time. Its offset maps the local
 * clock to the server's tick on arrival. Each report fixes that for the moment that the input left.
 */
export class Pacer {
  #offset?: number;
  #steeredAt = 0;
  #samples: { at: number; offset: number }[] = [];
  #sent: { stamp: number; at: number }[] = [];

  constructor(private readonly tickMs: number) {}

  observe({ tick, timing }: Snapshot, nowMs: number, roundTripMs: number): void {
    const at = nowMs / this.tickMs;
    // The snapshot took one way, and an input will take the other.
    this.#offset ??= tick + 1 + roundTripMs / this.tickMs - at;
    const sent = timing && this.#sent.find(({ stamp }) => stamp === timing.tick);
    if (!sent) return;
    this.#samples = this.#samples.filter((sample) => at - sample.at <= MEMORY_TICKS);
    this.#samples.push({ at, offset: Math.min(timing.tick - timing.lead - sent.at, this.#offset + MAX_RISE_TICKS) });
  }

  /** The tick for an input that leaves now, or undefined until a snapshot has set the clock. */
  stamp(nowMs: number): number | undefined {
    if (this.#offset === undefined) return undefined;
    const at = nowMs / this.tickMs;
    if (this.#samples.length > 0) {
      const elapsed = at - this.#steeredAt;
      const gap = Math.max(...this.#samples.map(({ offset }) => offset)) - this.#offset;
      this.#offset +=
        Math.abs(gap) < JUMP_TICKS ? Math.min(Math.max(gap, -STEER_BACK * elapsed), STEER_FORWARD * elapsed) : gap;
    }
    this.#steeredAt = at;
    return Math.floor(Math.max(at + this.#offset, 0)) + MARGIN_TICKS;
  }

  noteSent(stamp: number, nowMs: number): void {
    this.#sent = [...this.#sent.slice(-MEMORY_TICKS), { stamp, at: nowMs / this.tickMs }];
  }
}
