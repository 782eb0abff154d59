import { fromBinary } from "@bufbuild/protobuf";
import { checksum } from "./checksum.js";
import { DuelIntroSchema, type DuelView } from "./gen/matchd/v1/duel_pb.js";
import type { Snapshot, Welcome } from "./gen/matchd/v1/socket_pb.js";
import type { DuelSim } from "./sim.js";

/** How far the picture runs past the server's last tick: a round trip of a third of a second. */
const MAX_ROLLBACK_TICKS = 20;

/**
 * A player's copy of a duel, run ahead with their own presses and a guess that the opponent keeps holding
 * what they last held. A step is so cheap that every look starts again from the confirmed state.
 */
export class Prediction {
  #held = [0, 0];
  /** Begins with the one in force at the confirmed tick. */
  #presses: { tick: number; buttons: number }[] = [];

  private constructor(
    private readonly sim: DuelSim,
    private readonly seat: number,
    private tick: number,
    private state: Uint8Array,
  ) {}

  /** Undefined if the sim cannot play what the welcome holds. */
  static from(sim: DuelSim, { intro, state, seat = 0, snapshot }: Welcome): Prediction | undefined {
    const playable = sim.start(fromBinary(DuelIntroSchema, intro)) && sim.restore(state);
    return playable ? new Prediction(sim, seat, snapshot?.tick ?? 0, state) : undefined;
  }

  press(tick: number, buttons: number): void {
    this.#presses.push({ tick, buttons });
  }

  /** Plays the server's next tick, and reports whether it gives the server's checksum. */
  confirm(snapshot: Snapshot): boolean {
    if (snapshot.tick !== ++this.tick) return false;
    this.sim.restore(this.state);
    this.sim.step(snapshot.buttons, snapshot.quits);
    this.state = this.sim.save();
    this.#held = snapshot.buttons;
    while ((this.#presses[1]?.tick ?? Infinity) <= this.tick) this.#presses.shift();
    return checksum(this.state) === snapshot.checksum;
  }

  at(tick: number): DuelView {
    this.sim.restore(this.state);
    for (let next = this.tick + 1; next <= Math.min(tick, this.tick + MAX_ROLLBACK_TICKS); next++) {
      const own = this.#presses.findLast((press) => press.tick <= next);
      this.sim.step(own ? this.#held.with(this.seat, own.buttons) : this.#held);
    }
    return this.sim.view();
  }
}
