import type { BodyId } from "../../generated/protocol.ts";
import { distance, type Point } from "../../geometry.ts";
import { dot, line } from "../../paint/painting.ts";
import { ripple } from "./ripple.ts";
import type { Tool } from "./tool.ts";

/** CSS pixels: the least that the pointer moves between cuts, and the shortest rope. */
const CUT_LENGTH = 24;
const MIN_ROPE = 12;
/** How many of its last points a cut's trace shows. */
const TRACE_POINTS = 14;

/** A tap pins the body under it. A drag ties a rope between its ends. */
export const tieTool: Tool = ({ room, at: from }) => {
  let to = from;
  return {
    move(at) {
      to = at;
    },
    end() {
      const isRope = distance(from, to) * room.renderer.camera.scale > MIN_ROPE;
      room.outbox.send(isRope ? { type: "rope", from, to } : { type: "pin", at: from });
      ripple(room, to);
    },
    paint(painting) {
      line(painting, [from, to], "#d9b98c", 2.5 * painting.pixel);
      for (const end of [from, to]) dot(painting, end, 4 * painting.pixel, "#fff");
    },
  };
};

/** Cuts the joints and cloth that the stroke crosses, as it goes. */
export const cutTool: Tool = ({ room, at }) => {
  const trace = [at];
  let from = at;
  const cutTo = (to: Point) => {
    room.outbox.send({ type: "cut", from, to });
    from = to;
  };
  return {
    move(to) {
      trace.push(to);
      if (distance(from, to) * room.renderer.camera.scale > CUT_LENGTH) cutTo(to);
    },
    end: (release) => cutTo(release.at),
    paint: (painting) => line(painting, trace.slice(-TRACE_POINTS), "#ffffffc0", 2 * painting.pixel),
  };
};

/** Removes the bodies that the stroke touches. A fixed body is removed only if the stroke starts on it. */
export const eraseTool: Tool = ({ room, at: start, pick }) => {
  const erased = new Set<BodyId>();
  const erase = (at: Point) => {
    const body = pick(at);
    if (!body || erased.has(body.id) || (body.look.fixed && at !== start)) return;
    erased.add(body.id);
    room.outbox.send({ type: "remove", id: body.id });
  };
  erase(start);
  return { move: erase };
};
