import { useEffect, useRef } from "preact/hooks";
import type { Shell } from "../../generated/protocol.ts";
import { Batch } from "../../paint/batch/batch.ts";
import { SoftwareRenderer } from "../../paint/batch/software.ts";
import { Camera } from "../../paint/camera.ts";
import { rgb } from "../../paint/color.ts";
import { SHELLS } from "../../paint/fireworks/shells.ts";
import { drawStars } from "../../paint/fireworks/stars.ts";
import { seeded } from "../../paint/random.ts";

const PIXELS = 132;
/** The preview's side, in burst radii. */
const SIDE = 2.8;
/** Seconds after the burst at which a shell looks most like itself. */
const USUAL_MOMENT = 1.1;
const MOMENTS: Partial<Record<Shell, number>> = { willow: 2.2, horsetail: 2, palm: 1.5, crossette: 1.35, crackle: 1.4 };

const renderer = new SoftwareRenderer();

/** A preview of a shell, drawn by the code that draws it in the sky. */
export function ShellPreview({ shell, color }: { shell: Shell; color: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    const camera = Object.assign(new Camera(), { width: PIXELS, height: PIXELS });
    camera.fit([SIDE, SIDE]);
    const lights = new Batch();
    const age = MOMENTS[shell] ?? USUAL_MOMENT;
    for (const group of SHELLS[shell]({ random: seeded(4), color: rgb(color), text: "Hello" })) {
      drawStars(lights, group, {
        at: [SIDE / 2, SIDE / 2 + age / 7],
        radius: 1,
        age,
        detail: 8,
        density: 1,
        starSize: 1.3,
        reducedMotion: true,
      });
    }
    context.clearRect(0, 0, PIXELS, PIXELS);
    renderer.paint(lights, "light", camera, context);
  }, [shell, color]);
  return <canvas ref={canvas} width={PIXELS} height={PIXELS} />;
}
