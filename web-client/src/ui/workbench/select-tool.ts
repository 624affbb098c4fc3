// Selecting, and moving, turning and resizing what is selected.

import { MAX_SELECTION } from "../../generated/constants.ts";
import type { Transform } from "../../generated/protocol.ts";
import { add, clamp, distance, lerpPoint, type Point, subtract, TAU, wrapAngle } from "../../geometry.ts";
import type { Gesture, PressStart, Tool } from "../../input/tools/tool.ts";
import { type InterpolatedFrame, propsOf } from "../../motion/interpolated-frame.ts";
import { dot, line, type Painting } from "../../paint/painting.ts";
import { bodyBounds, boundsOf, cornersOf, NOTHING, pathOf, pickJoint, type Selected } from "../lab/selection.ts";
import { onGrid, snapTo, type ToolContext } from "./tool-context.ts";

/** CSS pixels: how near a press must be to a joint or to a handle, and how far a handle is from the selection. */
const JOINT_SLOP = 8;
const HANDLE_SLOP = 14;
const HANDLE_GAP = 26;
/** With snapping on, a turn is a multiple of 15°, and a resize of 5%. */
const TURN_STEP = TAU / 24;
const SCALE_STEP = 0.05;

export function selectTool(context: ToolContext): Tool {
  return (press) => {
    const { room, at } = press;
    const frame = room.drawnFrame;
    if (!frame) return {};
    const pixel = 1 / room.renderer.camera.scale;
    const { selected } = context;
    const handles = handlesOf(frame, selected, pixel);
    const body = press.pick(at)?.id;
    // In empty space, a near miss would lose the selection.
    const reach = (body === undefined ? HANDLE_GAP : HANDLE_SLOP) * pixel;
    if (handles) {
      const [toTurn, toResize] = [distance(at, handles.turn), distance(at, handles.resize)];
      if (Math.min(toTurn, toResize) < reach)
        return (toTurn < toResize ? turning : resizing)(context, at, handles.middle);
    }

    const joint = pickJoint(frame, at, JOINT_SLOP * pixel, body !== undefined);
    const hit = joint === undefined ? { ...NOTHING, bodies: [body ?? []].flat() } : { ...NOTHING, joints: [joint] };
    if (body === undefined && joint === undefined) return enclosing(context, press);
    // A pin is often in the middle of its body, where a drag means the body.
    const isSelected = selected.bodies.includes(body ?? -1) || selected.joints.includes(joint ?? -1);
    const dragged = isSelected ? selected : body === undefined ? hit : { ...NOTHING, bodies: [body] };
    const drag = moving(context, dragged, frame, at, body);
    // A joint may cover all of a small wheel, so a second tap goes through it.
    const isCovered = body !== undefined && selected.joints.includes(joint ?? -1);
    const tapped = isCovered ? { ...NOTHING, bodies: [body] } : hit;
    let hasMoved = false;
    return {
      ...drag,
      move(to) {
        if (!hasMoved) context.select(dragged);
        hasMoved = true;
        drag.move?.(to);
      },
      end: () => hasMoved || context.select(context.extendsSelection ? toggled(selected, hit) : tapped),
    };
  };
}

/** The handles round the selected bodies. */
export function paintHandles(painting: Painting, selected: Selected): void {
  const { frame, pixel } = painting;
  const handles = handlesOf(frame, selected, pixel);
  if (!handles) return;
  line(painting, [handles.turn, add(handles.turn, [0, 4 - HANDLE_GAP], handles.side * pixel)], "#fff", pixel);
  dot(painting, handles.turn, 6 * pixel, "#fff");
  const [low, high] = [-3, 3].map((by) => add(handles.resize, [by, by], pixel));
  line(painting, cornersOf([low, high]), "#fff", 6 * pixel);
}

/** Beyond the room's top or right side a handle may be off the screen, so it keeps within them. */
function handlesOf(frame: InterpolatedFrame, { bodies }: Selected, pixel: number) {
  const shown = bodies.flatMap((id) => frame.body(id) ?? []);
  if (shown.length === 0) return undefined;
  const [low, high] = boundsOf(shown.flatMap(bodyBounds));
  const middle = shown.length === 1 ? shown[0].position : lerpPoint(low, high, 0.5);
  const [gap, [right, top]] = [HANDLE_GAP * pixel, add(frame.size, [-HANDLE_SLOP, -HANDLE_SLOP], pixel)];
  const side = high[1] + gap < top ? 1 : -1;
  const turn: Point = [middle[0], side > 0 ? high[1] + gap : low[1] - gap];
  const resize: Point = [Math.min(high[0] + 0.6 * gap, right), low[1] - 0.6 * gap];
  return { middle, side, turn, resize };
}

function toggled(selected: Selected, hit: Selected): Selected {
  const either = (a: number[], b: number[]) => [...a, ...b].filter((id) => a.includes(id) !== b.includes(id));
  return { bodies: either(selected.bodies, hit.bodies), joints: either(selected.joints, hit.joints) };
}

/** A drag from empty space selects the bodies whose middles it encloses, and the joints that it encloses whole. */
function enclosing(context: ToolContext, { room, at: start }: PressStart): Gesture {
  let end = start;
  return {
    waitsForDrag: true,
    move(to) {
      end = to;
    },
    end() {
      const frame = room.drawnFrame;
      if (!frame) return;
      const [low, high] = boundsOf([start, end]);
      const isInside = ([x, y]: Point) => x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1];
      const kept = context.extendsSelection ? context.selected : NOTHING;
      const bodies = [...frame.ids].filter((_, i) => isInside([frame.x[i], frame.y[i]]));
      const joints = propsOf(frame.props, "joint").filter(([, joint]) => pathOf(frame, joint).every(isInside));
      const selected = {
        bodies: [...new Set([...kept.bodies, ...bodies])],
        joints: [...new Set([...kept.joints, ...joints.map(([id]) => id)])],
      };
      if (Math.max(selected.bodies.length, selected.joints.length) <= MAX_SELECTION) context.select(selected);
      else context.say(`Select at most ${MAX_SELECTION} bodies or joints at a time.`);
    },
    paint: (painting) => line(painting, cornersOf([start, end]), "#ffffffa0", painting.pixel),
  };
}

/** Snapping puts the middle of a ball, or the corner of anything else, on the grid. Nothing leaves the room. */
function moving(
  context: ToolContext,
  selected: Selected,
  frame: InterpolatedFrame,
  start: Point,
  pressed?: number,
): Gesture {
  const body = frame.body(pressed);
  const reference = body && ("circle" in body.look.shape ? body.position : bodyBounds(body)[0]);
  const [low, high] = boundsOf([
    start,
    ...selected.bodies.flatMap((id) => frame.body(id) ?? []).map((b) => b.position),
  ]);
  return transforming(context, selected, (to) => {
    const from = reference ?? [0, 0];
    const by = subtract(onGrid(context, add(from, subtract(to, start))), from);
    const within = (axis: number) =>
      clamp(by[axis], Math.min(0, -low[axis]), Math.max(0, frame.size[axis] - high[axis]));
    return { by: [within(0), within(1)] };
  });
}

function turning(context: ToolContext, start: Point, about: Point): Gesture {
  const bearing = (point: Point) => Math.atan2(point[1] - about[1], point[0] - about[0]);
  return transforming(context, context.selected, (to) => ({
    about,
    turn: snapTo(context, wrapAngle(bearing(to) - bearing(start)), TURN_STEP),
  }));
}

function resizing(context: ToolContext, start: Point, about: Point): Gesture {
  return transforming(context, context.selected, (to) => ({
    about,
    scale: Math.max(SCALE_STEP, snapTo(context, distance(to, about) / distance(start, about), SCALE_STEP)),
  }));
}

/** Sends a drag as it goes, so that others see it. Each transform waits for the answer to the one before. */
function transforming(context: ToolContext, selected: Selected, describe: (to: Point) => Transform): Gesture {
  const [gesture] = crypto.getRandomValues(new Uint32Array(1));
  let [wanted, sent, isBusy] = ["", "", false];
  async function want(transform: Transform): Promise<void> {
    wanted = JSON.stringify(transform);
    if (isBusy) return;
    for (isBusy = true; sent !== wanted; ) {
      sent = wanted;
      await context.run({ type: "transform", ...selected, ...JSON.parse(sent), gesture });
    }
    isBusy = false;
  }
  return { waitsForDrag: true, move: (to) => want(describe(to)), cancel: () => wanted && want({}) };
}
