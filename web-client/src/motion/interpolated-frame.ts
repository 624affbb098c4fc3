import type { Attachment, BodyId, Look, Prop, PropId } from "../generated/protocol.ts";
import { add, lerp, type Point, rotate, wrapAngle } from "../geometry.ts";
import { memo } from "../memo.ts";
import type { Frame, Points, Pose } from "../snapshot/frame.ts";
import { placeOf } from "../snapshot/model.ts";

export type PropOf<Type extends Prop["type"]> = Extract<Prop, { type: Type }>;

export interface DrawnBody extends Pose {
  look: Look;
}

const byTypeOf = memo((props: Frame["props"]) => {
  const byType = new Map<Prop["type"], [PropId, Prop][]>();
  for (const entry of props) byType.get(entry[1].type)?.push(entry) ?? byType.set(entry[1].type, [entry]);
  return byType;
});

/** The props of one type, with their ids. */
export function propsOf<Type extends Prop["type"]>(
  props: Frame["props"],
  type: Type,
): readonly [PropId, PropOf<Type>][] {
  return (byTypeOf(props).get(type) ?? []) as [PropId, PropOf<Type>][];
}

/** The scene's own prop, whose type on the wire is "stage". */
export const sceneOf = (props: Frame["props"]) => propsOf(props, "stage").at(0)?.[1];

export const playersOf = memo(
  (props: Frame["props"]) => new Map(propsOf(props, "player").map(([, prop]) => [prop.id, prop])),
);

/** The room at one moment between two frames. It has the later frame's bodies and props. */
export class InterpolatedFrame {
  /** The world's tick, with a fraction. Effects count their age in these. */
  readonly tick: number;
  readonly size: Point;
  readonly ids: Uint32Array;
  readonly looks: readonly Look[];
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly angle: Float32Array;
  readonly props: Frame["props"];
  readonly points = new Map<PropId, Points>();
  readonly grids = new Map<PropId, Uint8Array | Float32Array>();

  constructor(from: Frame, to: Frame, fraction: number, tick: number) {
    this.tick = tick;
    this.size = [...to.size];
    this.ids = to.ids;
    this.looks = to.looks;
    this.props = to.props;
    this.x = to.x.slice();
    this.y = to.y.slice();
    this.angle = to.angle.slice();
    if (fraction < 1) this.blendBodies(from, to, fraction);
    for (const [id, next] of to.points) {
      const last = from.points.get(id);
      // Contacts come in no steady order, so a point is not the same contact from one frame to the next.
      const moves = fraction < 1 && last?.x.length === next.x.length && to.props.get(id)?.type !== "contacts";
      this.points.set(id, moves ? { x: blend(last.x, next.x, fraction), y: blend(last.y, next.y, fraction) } : next);
    }
    for (const [id, next] of to.grids) {
      const last = from.grids.get(id);
      const changes = fraction < 1 && last !== next && last?.length === next.length;
      this.grids.set(id, changes ? blend(last, next, fraction) : next);
    }
  }

  /** Whether the two show the same things in the same places, whatever their ticks. */
  matches(other: InterpolatedFrame): boolean {
    return this.props === other.props && this.looks === other.looks && samePlaces(this, other);
  }

  bodyAt(index: number): DrawnBody {
    return {
      id: this.ids[index],
      look: this.looks[index],
      position: [this.x[index], this.y[index]],
      angle: this.angle[index],
    };
  }

  body(id: BodyId | null | undefined): DrawnBody | undefined {
    const index = id == null ? -1 : placeOf(this.ids, id);
    return index < 0 ? undefined : this.bodyAt(index);
  }

  /** Where a point on a body, or on the ground, is now. */
  locate({ body: id, at }: Attachment): Point {
    const body = this.body(id);
    return body ? add(body.position, rotate(at, body.angle)) : at;
  }

  /** One point of a prop's point set. */
  point(id: PropId, index = 0): Point | undefined {
    const set = this.points.get(id);
    return set && index < set.x.length ? [set.x[index], set.y[index]] : undefined;
  }

  private blendBodies(from: Frame, to: Frame, fraction: number): void {
    const { ids, x, y, angle } = this;
    const anyJumped = to.jumped.size > 0;
    for (let index = 0, earlier = 0; index < ids.length; index++) {
      while (earlier < from.ids.length - 1 && from.ids[earlier] < ids[index]) earlier++;
      if (from.ids[earlier] !== ids[index] || (anyJumped && to.jumped.has(ids[index]))) continue;
      x[index] = lerp(from.x[earlier], x[index], fraction);
      y[index] = lerp(from.y[earlier], y[index], fraction);
      angle[index] -= wrapAngle(angle[index] - from.angle[earlier]) * (1 - fraction);
    }
  }
}

type Places = Pick<Frame, "x" | "y" | "angle" | "points"> & { grids: ReadonlyMap<PropId, unknown> };

/** Whether every body and point of `a` is where it is in `b`. */
export function samePlaces(a: Places, b: Places): boolean {
  const samePoints = (a: Points, b?: Points) => b !== undefined && sameValues(a.x, b.x) && sameValues(a.y, b.y);
  return (
    samePoints(a, b) &&
    sameValues(a.angle, b.angle) &&
    [...a.grids].every(([id, grid]) => grid === b.grids.get(id)) &&
    [...a.points].every(([id, points]) => samePoints(points, b.points.get(id)))
  );
}

const sameValues = (a: Float32Array, b: Float32Array) => a.length === b.length && a.every((value, i) => value === b[i]);

function blend(from: ArrayLike<number>, to: ArrayLike<number>, fraction: number): Float32Array {
  const blended = new Float32Array(to.length);
  for (let i = 0; i < to.length; i++) blended[i] = lerp(from[i], to[i], fraction);
  return blended;
}
