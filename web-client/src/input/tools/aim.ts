import { add, distance, subtract } from "../../geometry.ts";
import { memo } from "../../memo.ts";
import { paintAim } from "../../paint/aim.ts";
import type { Frame } from "../../snapshot/frame.ts";
import { canBeHeld } from "../pick.ts";
import type { Gesture, PressStart } from "./tool.ts";

/** Whether any of these bodies is one that players shoot. */
export const hasShot = memo((looks: Frame["looks"]) => looks.some(({ pull }) => pull));

/**
 * Pulls back from a body that is shot, if the press is on or near one. The pull counts from where the press began, so a
 * finger need not cover a small ball, and there is space to pull from one that lies at the screen's edge.
 */
export function aim({ room, pointer, at: start, pick }: PressStart): Gesture | undefined {
  const [frame, picked] = [room.drawnFrame, pick(start)];
  if (!frame || !hasShot(frame.looks) || (picked && canBeHeld(picked) && !picked.look.pull)) return undefined;
  const [body] = frame.looks
    .flatMap(({ pull }, index) => (pull ? frame.bodyAt(index) : []))
    .filter(({ id, position, look }) => id === picked?.id || distance(position, start) < (look.pull?.length ?? 0))
    .sort((a, b) => distance(a.position, start) - distance(b.position, start));
  if (!body) return undefined;
  const { id, position } = body;
  let from = position;
  room.outbox.send({ type: "grab", at: position, pointer, id });
  const release = () => room.outbox.send({ type: "release", pointer, velocity: [0, 0] });
  return {
    move(to) {
      from = add(position, subtract(to, start));
      room.outbox.drag(pointer, from);
    },
    end: release,
    cancel() {
      room.outbox.drag(pointer, position);
      release();
    },
    paint(painting) {
      const now = painting.frame.body(id);
      // Once it moves, someone else has shot it, or it had not stopped.
      if (now && distance(now.position, position) < 4 * painting.pixel) paintAim(painting, now, from, "#ffd166");
    },
    isHolding: () => true,
  };
}
