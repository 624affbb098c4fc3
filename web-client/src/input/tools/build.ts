import type { BodyId } from "../../generated/protocol.ts";
import { distance, type Point } from "../../geometry.ts";
import { dot, line } from "../../paint/painting.ts";
import type { Hit } from "../pick.ts";
import { ripple } from "./ripple.ts";
import type { Tool } from "./tool.ts";

/** CSS pixels: the least that the pointer moves between cuts, and the shortest rope. */
const CUT_LENGTH = 24;
const MIN_ROPE = 12;
/** How many of its last points a cut's trace shows. */
const TRACE_POINTS = 14;

/** A tap pins the body under it. A drag ties a rope between its ends. An end that just misses a body snaps onto it. */
export const tieTool: Tool = ({ room, at: start, pick }) => {
  const first = pick(start)?.attachment ?? { at: start };
  let end = start;
  return {
    move(at) {
      end = at;
    },
    end() {
      const { drawnFrame, renderer, outbox } = room;
      if (!drawnFrame) return;
      const from = drawnFrame.locate(first);
      const to = drawnFrame.locate(pick(end)?.attachment ?? { at: end });
      const isRope = distance(start, end) * renderer.camera.scale > MIN_ROPE;
      outbox.send(isRope ? { type: "rope", from, to } : { type: "pin", at: from });
      ripple(room, isRope ? to : from);
    },
    paint(painting) {
      const ends = [painting.frame.locate(first), end];
      line(painting, ends, "#d9b98c", 2.5 * painting.pixel);
      for (const at of ends) dot(painting, at, 4 * painting.pixel, "#fff");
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
    waitsForDrag: true,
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
  const first = pick(start);
  const erased = new Set<BodyId>();
  const erase = (body?: Hit) => {
    if (!body || erased.has(body.id) || (body.look.fixed && body !== first)) return;
    erased.add(body.id);
    room.outbox.send({ type: "remove", id: body.id });
  };
  return {
    waitsForDrag: true,
    move(at) {
      erase(first);
      erase(pick(at));
    },
    end: () => erase(first),
  };
};
