import type { Look } from "../generated/protocol.ts";
import { memo } from "../memo.ts";
import { paintBackdrop } from "./backdrop.ts";
import { paintBody } from "./bodies/body.ts";
import { groupsOf } from "./bodies/groups.ts";
import { newContext, resize } from "./canvas.ts";
import type { Painting } from "./painting.ts";

/** A bumper's look changes as its glow fades, but the glow is painted live, so that is no reason to repaint. */
const appearanceOf = memo(({ shape, color, sensor }: Look) => JSON.stringify([shape, color, sensor]));

/** The backdrop and the fixed bodies, painted again only when they or the camera change. */
export class SceneryCache {
  private readonly context = newContext({ alpha: false });
  private painted: unknown[] = [];

  paint({ context: onto, frame, camera, scene, pixel }: Painting): void {
    const { context } = this;
    const { scenery } = groupsOf(frame);
    const wanted: unknown[] = [
      scene.theme,
      scene.boundary,
      ...scene.size,
      camera.scale,
      camera.pixelRatio,
      ...camera.origin,
    ];
    for (const i of scenery) wanted.push(appearanceOf(frame.looks[i]), frame.x[i], frame.y[i], frame.angle[i]);
    const resized = resize(context.canvas, onto.canvas.width, onto.canvas.height);
    if (resized || wanted.length !== this.painted.length || wanted.some((value, i) => value !== this.painted[i])) {
      this.painted = wanted;
      camera.inPixels(context);
      paintBackdrop(context, camera, scene);
      camera.inMetres(context);
      context.lineCap = context.lineJoin = "round";
      for (const index of scenery) paintBody(context, frame.bodyAt(index), pixel);
    }
    onto.resetTransform();
    onto.drawImage(context.canvas, 0, 0);
  }
}
