// What a viewer has selected, where it is, and how it is marked. Nothing here reaches the room.

import { useRef, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import type { BodyId, JointProp, PropId } from "../../generated/protocol.ts";
import { add, distance, edges, nearestOnSegment, type Point, rotate } from "../../geometry.ts";
import { type DrawnBody, type InterpolatedFrame, propsOf } from "../../motion/interpolated-frame.ts";
import { line, type Painting, ring } from "../../paint/painting.ts";
import { primitivesOf } from "../../shape.ts";
import { placeOf } from "../../snapshot/model.ts";
import { useSignal } from "../hooks.ts";

export interface Selected {
  bodies: BodyId[];
  joints: PropId[];
}

export const NOTHING: Selected = { bodies: [], joints: [] };

export const sizeOf = ({ bodies, joints }: Selected) => bodies.length + joints.length;

/** The selection, without whatever has left the room, and whether that has just emptied it. */
export function useSelection(client: Client): [Selected, (selected: Selected) => void, wasRemoved: boolean] {
  const [state, set] = useState({ selected: NOTHING, wasRemoved: false });
  /** A part that was just added is selected before any frame shows it. */
  const shown = useRef<Selected>(undefined);
  useSignal(client.frames, ({ ids, props }) => {
    const { selected } = state;
    const left = {
      bodies: selected.bodies.filter((id) => placeOf(ids, id) >= 0),
      joints: selected.joints.filter((id) => props.get(id)?.type === "joint"),
    };
    if (sizeOf(left) === sizeOf(selected)) shown.current = selected;
    else if (shown.current === selected) set({ selected: left, wasRemoved: sizeOf(left) === 0 });
  });
  function select(selected: Selected): void {
    const ids = client.frame?.ids;
    if (ids && selected.bodies.every((id) => placeOf(ids, id) >= 0)) shown.current = selected;
    set({ selected, wasRemoved: false });
  }
  return [state.selected, select, state.wasRemoved];
}

/** Whether a joint holds its bodies at one point, and so is drawn as a pin. */
const isPin = ({ kind }: JointProp) => kind === "hinge" || kind === "weld";

/** The points that a joint runs through. */
export function pathOf(frame: InterpolatedFrame, joint: JointProp): Point[] {
  return isPin(joint) ? [frame.locate(joint.b)] : [frame.locate(joint.a), ...(joint.over ?? []), frame.locate(joint.b)];
}

/** The joint nearest to a point and within `margin` of it. Over a body, only a pin or a gear counts. */
export function pickJoint(frame: InterpolatedFrame, at: Point, margin: number, isOnBody: boolean): PropId | undefined {
  let best: { id: PropId; gap: number } | undefined;
  for (const [id, joint] of propsOf(frame.props, "joint")) {
    if (isOnBody && !isPin(joint) && joint.kind !== "gear") continue;
    const path = pathOf(frame, joint);
    const nearest = isPin(joint) ? path : edges(path, false).map((edge) => nearestOnSegment(at, ...edge));
    // A pin wins over the line that ends at it.
    const gap = Math.min(...nearest.map((point) => distance(point, at))) - (isPin(joint) ? margin : 0);
    if (gap <= (isPin(joint) ? 0 : margin) && (!best || gap <= best.gap)) best = { id, gap };
  }
  return best?.id;
}

/** The opposite corners of the upright rectangle round some points. */
export function boundsOf(points: Point[]): [Point, Point] {
  const corner = (pick: typeof Math.min) => points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]);
  return [corner(Math.min), corner(Math.max)];
}

export function bodyBounds({ look, position, angle }: DrawnBody): [Point, Point] {
  const corners = primitivesOf(look.shape).flatMap(({ points, radius }) =>
    points.flatMap((point) => [-radius, radius].map((by) => add(add(position, rotate(point, angle)), [by, by]))),
  );
  return boundsOf(corners);
}

export const cornersOf = ([[left, bottom], [right, top]]: [Point, Point]): Point[] => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
  [left, bottom],
];

export function paintSelection(painting: Painting, { bodies, joints }: Selected): void {
  const { context, frame, pixel } = painting;
  for (const id of joints) {
    const joint = frame.props.get(id);
    const path = joint?.type === "joint" ? pathOf(frame, joint) : [];
    if (path.length === 1) ring(painting, path[0], 9 * pixel, "#fff", 2 * pixel);
    else line(painting, path, "#ffffff60", 9 * pixel);
  }
  context.setLineDash([5 * pixel, 5 * pixel]);
  for (const body of bodies.flatMap((id) => frame.body(id) ?? [])) {
    const { shape } = body.look;
    const [low, high] = bodyBounds({ ...body, position: [0, 0], angle: 0 });
    const box = cornersOf([add(low, [-4, -4], pixel), add(high, [4, 4], pixel)]);
    const outline = box.map((corner) => add(body.position, rotate(corner, body.angle)));
    if ("circle" in shape) ring(painting, body.position, shape.circle + 4 * pixel, "#fff", 1.5 * pixel);
    else line(painting, outline, "#fff", 1.5 * pixel);
  }
}
