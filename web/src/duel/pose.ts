import { DuelAction, DuelAttack, type DuelFighter, type DuelSide } from "@matchd/client/schema/duel";

export type Stance = "idle" | "walk" | "startup" | "active" | "recovery" | "guard" | "stun" | "down";

/** In cells from the fighter's feet: forward, and up. */
export type Point = [number, number];

export interface Skeleton {
  hip: Point;
  neck: Point;
  frontHand: Point;
  backHand: Point;
  frontFoot: Point;
  backFoot: Point;
}

export interface Pose extends Skeleton {
  stance: Stance;
  /** The hand or foot that attacks. */
  striker?: Point;
}

/** A blow lands on the target's front, which is this far before its position. */
const HALF_BODY = 0.14;

const STANDING: Skeleton = {
  hip: [-0.04, 0.62],
  neck: [0, 1.1],
  frontHand: [0.3, 1.02],
  backHand: [0.14, 0.92],
  frontFoot: [0.2, 0],
  backFoot: [-0.26, 0],
};
const GUARDING: Skeleton = {
  ...STANDING,
  hip: [-0.1, 0.53],
  neck: [-0.08, 0.98],
  frontHand: [0.16, 1.16],
  backHand: [0.15, 0.98],
};
const REELING: Skeleton = {
  ...STANDING,
  hip: [-0.06, 0.6],
  neck: [-0.3, 1.02],
  frontHand: [0.12, 1.1],
  backHand: [-0.56, 0.76],
  frontFoot: [0.26, 0.1],
};
const DOWN: Skeleton = {
  hip: [-0.3, 0.11],
  neck: [-0.78, 0.13],
  frontHand: [-0.42, 0.26],
  backHand: [-1.15, 0.06],
  frontFoot: [0.12, 0],
  backFoot: [0.28, 0],
};

/** An attack's wind-up and its full stretch to x. */
function attackShapes(
  attack: DuelAttack,
  x: number,
): [windUp: Partial<Skeleton>, stretch: Partial<Skeleton>, striker: keyof Skeleton] {
  switch (attack) {
    case DuelAttack.KICK:
      return [
        { neck: [-0.16, 1.08], frontFoot: [0.12, 0.45] },
        {
          hip: [x - 0.8, 0.68],
          neck: [x - 1.1, 1.06],
          frontHand: [x - 0.8, 1.02],
          backHand: [x - 1.35, 0.8],
          frontFoot: [x, 0.84],
          backFoot: [x - 0.98, 0],
        },
        "frontFoot",
      ];
    case DuelAttack.HEAVY:
      return [
        { neck: [-0.22, 1.05], backHand: [-0.56, 1.25] },
        { hip: [0.14, 0.54], neck: [0.36, 0.98], backHand: [x, 0.96], frontHand: [0.2, 0.74], frontFoot: [0.5, 0] },
        "backHand",
      ];
    case DuelAttack.SWEEP:
      return [
        {
          hip: [-0.08, 0.3],
          neck: [0.04, 0.76],
          frontHand: [0.3, 0.5],
          backHand: [0.1, 0.4],
          frontFoot: [-0.02, 0.04],
        },
        {
          hip: [x - 0.76, 0.24],
          neck: [x - 1, 0.66],
          frontHand: [x - 0.66, 0.62],
          backHand: [x - 1.2, 0.16],
          frontFoot: [x, 0.06],
          backFoot: [x - 0.86, 0],
        },
        "frontFoot",
      ];
    default:
      return [{ neck: [-0.08, 1.09], frontHand: [0.06, 1] }, { neck: [0.1, 1.08], frontHand: [x, 1.08] }, "frontHand"];
  }
}

function blend(from: Skeleton, to: Partial<Skeleton>, share: number): Skeleton {
  const blended = { ...from };
  for (const [joint, [x, y]] of Object.entries(to) as [keyof Skeleton, Point][]) {
    const [fromX, fromY] = from[joint];
    blended[joint] = [fromX + (x - fromX) * share, fromY + (y - fromY) * share];
  }
  return blended;
}

/** A still of a stance, for menus. */
export function samplePose(stance: Stance): Pose {
  const [windUp, stretch, limb] = attackShapes(DuelAttack.KICK, 0.95);
  const shapes: Partial<Record<Stance, Skeleton>> = {
    startup: blend(STANDING, windUp, 1),
    active: blend(STANDING, stretch, 1),
    recovery: blend(STANDING, stretch, 0.5),
    guard: GUARDING,
    stun: REELING,
  };
  const skeleton = shapes[stance] ?? STANDING;
  return { ...skeleton, stance, striker: skeleton[limb] };
}

/** The sway, from -1 to 1, is an idle fighter's breathing. */
export function poseOf(side: DuelSide, fighter: DuelFighter | undefined, sway: number): Pose {
  if (side.health === 0) return { ...DOWN, stance: "down" };
  const move = fighter?.moves.find(({ attack }) => attack === side.attack);
  if (move && side.action === DuelAction.ATTACKING) {
    const [windUp, stretch, limb] = attackShapes(move.attack, move.reach / 1000 - HALF_BODY);
    const recovered = side.attackFrame - (move.startup + move.active - 1);
    const [stance, skeleton]: [Stance, Skeleton] =
      side.attackFrame < move.startup
        ? ["startup", blend(STANDING, windUp, Math.min(1, 0.5 + side.attackFrame / move.startup))]
        : recovered <= 0
          ? ["active", blend(STANDING, stretch, 1)]
          : ["recovery", blend(STANDING, stretch, 0.85 * (1 - (recovered / move.recovery) ** 2))];
    return { ...skeleton, stance, striker: skeleton[limb] };
  }
  switch (side.action) {
    case DuelAction.GUARDING:
    case DuelAction.GUARD_STUN:
      return { ...blend(GUARDING, { neck: [-0.2, 0.94] }, Math.min(1, side.stunFrames / 10)), stance: "guard" };
    case DuelAction.HIT_STUN:
      return { ...blend(STANDING, REELING, Math.min(1, 0.4 + side.stunFrames / 12)), stance: "stun" };
    case DuelAction.WALKING_FORWARD:
    case DuelAction.WALKING_BACK: {
      const stride = Math.sin(side.position / 220);
      const lean = side.action === DuelAction.WALKING_FORWARD ? 0.08 : -0.08;
      return {
        ...STANDING,
        neck: [lean, 1.09],
        frontFoot: [0.14 + 0.16 * stride, Math.max(0, 0.08 * stride)],
        backFoot: [-0.2 - 0.16 * stride, Math.max(0, -0.08 * stride)],
        stance: "walk",
      };
    }
    default:
      return {
        ...blend(STANDING, { hip: [-0.04, 0.605], neck: [0, 1.08], frontHand: [0.3, 0.99] }, sway),
        stance: "idle",
      };
  }
}
