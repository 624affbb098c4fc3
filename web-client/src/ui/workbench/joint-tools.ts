// The tools that add joints: a drag from one end to the other, or a tap for those that hold at one point.

import type { Client } from "../../client/client.ts";
import type { Joint } from "../../generated/protocol.ts";
import { clamp, distance, type Point, rotate, subtract } from "../../geometry.ts";
import type { PressStart, Tool } from "../../input/tools/tool.ts";
import { type DrawnBody, type InterpolatedFrame, propsOf } from "../../motion/interpolated-frame.ts";
import { dot, line } from "../../paint/painting.ts";
import { boundingRadius, nearestInShape } from "../../shape.ts";
import { roundUp } from "../lab/numbers.ts";
import { NOTHING } from "../lab/selection.ts";
import { onGrid, type ToolContext } from "./tool-context.ts";

/** An end that is within this share of a body's reach from its middle goes to its middle. */
const MIDDLE = 0.4;
/** Frames to wait for a new joint, before giving up on selecting it. */
const MAX_WAIT = 30;

/** A point, and the body there. Without one it is on the ground. */
interface End {
  at: Point;
  body?: DrawnBody;
}

/** Returns the joints to add, of which the last is the tool's own, or else what was missing. */
type Maker = (a: End, b: End, frame: InterpolatedFrame, context: ToolContext) => Joint[] | string;

const isLoose = ({ body }: End) => !!body && !body.look.fixed;

/** A body's drawn position is rounded. Left out, an anchor is exactly there, so that a wheel runs true. */
const anchorOf = ({ at, body }: End) => (at === body?.position ? undefined : at);

function endAt({ room, pick }: PressStart, at: Point, context: ToolContext): End {
  const body = pick(at);
  if (!body || !room.drawnFrame) return { at: onGrid(context, at) };
  const isInMiddle = !body.look.fixed && distance(at, body.position) < MIDDLE * boundingRadius(body.look.shape);
  if (isInMiddle) return { at: body.position, body };
  const snapped = onGrid(context, at);
  return { at: contains(body, snapped, context) ? snapped : room.drawnFrame.locate(body.attachment), body };
}

/** A point that has snapped onto a body's edge counts, whichever way it was rounded. */
function contains({ look, position, angle }: DrawnBody, point: Point, { grid }: ToolContext): boolean {
  const local = rotate(subtract(point, position), -angle);
  return distance(nearestInShape(look.shape, local), local) < grid / 10;
}

function jointTool(make: Maker): (context: ToolContext) => Tool {
  return (context) => (press) => {
    const { room } = press;
    const start = endAt(press, press.at, context);
    let end = start;
    return {
      waitsForDrag: true,
      move(to) {
        end = endAt(press, to, context);
      },
      async end() {
        const frame = room.drawnFrame;
        if (!frame) return;
        const joints = make(start, end, frame, context);
        if (typeof joints === "string") return context.say(joints);
        const known = new Set(frame.props.keys());
        if (await context.run({ type: "join", joints })) await selectNew(room.client, joints.at(-1), known, context);
      },
      paint(painting) {
        line(painting, [start.at, end.at], "#ffffffc0", 2 * painting.pixel);
        for (const { at } of [start, end]) dot(painting, at, 4 * painting.pixel, "#fff");
      },
    };
  };
}

/** A joint's id comes with the frame that first shows it. */
async function selectNew(
  client: Client,
  joint: Joint | undefined,
  known: Set<number>,
  context: ToolContext,
): Promise<void> {
  for (let waited = 0; client.frame && waited < MAX_WAIT; waited++) {
    const found = propsOf(client.frame.props, "joint").find(
      ([id, { kind, b }]) => !known.has(id) && kind === joint?.kind && (b.body ?? undefined) === joint.b,
    );
    if (found) return context.select({ ...NOTHING, joints: [found[0]] });
    await client.frames.next();
  }
}

/** A joint that spans a gap. */
function spanning(describe: (context: ToolContext) => Joint): (context: ToolContext) => Tool {
  return jointTool((a, b, _, context) =>
    a.body?.id === b.body?.id || !(isLoose(a) || isLoose(b))
      ? "Drag between a loose body and something else, or empty space."
      : [{ ...describe(context), a: a.body?.id, b: b.body?.id, anchor: anchorOf(a), anchor_b: anchorOf(b) }],
  );
}

/** A tap holds the smallest body there to the next smallest, or to the ground. A drag holds one body to another. */
function pinning(describe: (context: ToolContext) => Joint): (context: ToolContext) => Tool {
  return jointTool((start, end, frame, context) => {
    const under = Array.from(frame.ids, (_, i) => frame.bodyAt(i))
      .filter((body) => body.id === start.body?.id || contains(body, start.at, context))
      .sort((a, b) => boundingRadius(a.look.shape) - boundingRadius(b.look.shape));
    const top = under.find(({ look }) => !look.fixed);
    if (!top) return "Tap a loose body.";
    const other = end.body?.id !== start.body?.id && end.body?.id !== top.id ? end.body : undefined;
    const isInMiddle = distance(start.at, top.position) < MIDDLE * boundingRadius(top.look.shape);
    const behind = other ?? under.find((body) => body !== top);
    return [{ ...describe(context), a: behind?.id, b: top.id, anchor: isInMiddle ? undefined : start.at }];
  });
}

/** A kilogram stretches it by two to four squares. */
export const springTool = spanning(({ grid }) => ({ kind: "spring", stiffness: roundUp(2.5 / grid) }));
export const rodTool = spanning(() => ({ kind: "rod" }));
export const ropeTool = spanning(() => ({ kind: "rope" }));
export const hingeTool = pinning(() => ({ kind: "hinge" }));
export const weldTool = pinning(() => ({ kind: "weld" }));
/** It turns clockwise, so that a wheel drives to the right, and can lift five kilograms at one square's radius. */
export const motorTool = pinning(({ grid }) => ({ kind: "hinge", motor: { speed: -5, strength: 50 * grid } }));

/** Its wheels are straight above its ends, as far up as the room allows or half its height. */
export const pulleyTool = jointTool((a, b, { size }, context) => {
  if (!isLoose(a) || !isLoose(b) || a.body?.id === b.body?.id) return "Drag from one loose body to another.";
  const highest = Math.max(a.at[1], b.at[1]);
  const [, y] = onGrid(context, [0, clamp(size[1] - context.grid, highest + 2 * context.grid, highest + size[1] / 2)]);
  const over: [Point, Point] = [
    [a.at[0], y],
    [b.at[0], y],
  ];
  return [{ kind: "pulley", a: a.body?.id, b: b.body?.id, anchor: anchorOf(a), anchor_b: anchorOf(b), over }];
});

/** Its ratio is that of the bodies' sizes. A body that has no joint yet is hinged to the ground at its middle. */
export const gearTool = jointTool((start, end, frame) => {
  const [a, b] = [start.body, end.body];
  if (!a || !b || !isLoose(start) || !isLoose(end) || a.id === b.id) return "Drag from one loose body to another.";
  const held = propsOf(frame.props, "joint").flatMap(([, joint]) => [joint.a.body, joint.b.body]);
  const axles = [a, b].filter(({ id }) => !held.includes(id)).map(({ id }): Joint => ({ kind: "hinge", b: id }));
  const ratio = boundingRadius(a.look.shape) / boundingRadius(b.look.shape);
  return [...axles, { kind: "gear", a: a.id, b: b.id, ratio }];
});
