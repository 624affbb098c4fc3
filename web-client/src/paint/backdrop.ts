import type { SceneProp, Theme } from "../generated/protocol.ts";
import { TAU } from "../geometry.ts";
import type { Camera } from "./camera.ts";
import { css, WHITE } from "./color.ts";
import { seeded } from "./random.ts";

interface Scheme {
  /** From the top of the room down to its floor. */
  sky: string[];
  /** Stars per million square pixels. */
  stars: number;
  grid?: boolean;
  skyline?: boolean;
}

const SCHEMES: Record<Theme, Scheme> = {
  dusk: { sky: ["#0d1030", "#171846", "#2a2060", "#4b2a70", "#7d3c74"], stars: 110 },
  night: { sky: ["#03040c", "#050716", "#080c24", "#0f1538", "#232055"], stars: 260, skyline: true },
  space: { sky: ["#05061a", "#0b0d2c", "#140f36", "#0a0c28"], stars: 420 },
  slate: { sky: ["#141830", "#1a1f3d"], stars: 0, grid: true },
};

const GROUND = "#090a18";

/** Paints the sky over the whole canvas, and marks the room's edges. The context is set to CSS pixels. */
export function paintBackdrop(context: CanvasRenderingContext2D, camera: Camera, scene: SceneProp): void {
  const scheme = SCHEMES[scene.theme];
  const { width, height } = camera;
  const [left, floor] = camera.origin;
  const [right, ceiling] = camera.toCanvas(scene.size);
  const sky = context.createLinearGradient(0, ceiling, 0, floor);
  for (const [index, color] of scheme.sky.entries()) sky.addColorStop(index / (scheme.sky.length - 1), color);
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);
  paintStars(context, (scheme.stars * width * Math.min(floor, height)) / 1e6, width, Math.min(floor, height));
  if (scheme.grid) paintGrid(context, camera, scene);
  if (scheme.skyline) paintSkyline(context, camera, scene);

  context.fillStyle = GROUND;
  context.fillRect(0, floor, width, height - floor);
  if (scheme.skyline && scene.boundary !== "wrap") return;
  context.beginPath();
  context.rect(0, 0, width, floor);
  context.rect(left, ceiling, right - left, floor - ceiling);
  context.fillStyle = `${GROUND}b8`;
  context.fill("evenodd");
  context.strokeStyle = css(WHITE, 0.1);
  context.lineWidth = 1;
  context.setLineDash(scene.boundary === "bounce" ? [] : [4, 6]);
  context.strokeRect(left - 0.5, ceiling - 0.5, right - left + 1, floor - ceiling + 1);
  context.setLineDash([]);
}

function paintStars(context: CanvasRenderingContext2D, count: number, width: number, horizon: number): void {
  const random = seeded(7);
  for (let star = 0; star < count; star++) {
    const [across, down, size] = [random(), random() ** 1.4, random() ** 3];
    context.beginPath();
    context.arc(across * width, down * horizon, 0.55 + size * 0.8, 0, TAU);
    context.fillStyle = css(0xdfe4ff, (0.3 + size * 0.6) * (1 - down));
    context.fill();
  }
}

/** Lines a metre apart, or a power of ten of that where a metre is too fine or too coarse. */
function paintGrid(context: CanvasRenderingContext2D, camera: Camera, { size }: SceneProp): void {
  const step = 10 ** Math.ceil(Math.log10(10 / camera.scale));
  const [left, floor] = camera.origin;
  const [right, ceiling] = camera.toCanvas(size);
  context.fillStyle = css(0x9aa5ff, 0.06);
  for (let x = step; x < size[0]; x += step)
    context.fillRect(Math.round(left + x * camera.scale), ceiling, 1, floor - ceiling);
  for (let y = step; y < size[1]; y += step)
    context.fillRect(left, Math.round(floor - y * camera.scale), right - left, 1);
}

/** A distant town, in two rows, with a few windows lit. */
function paintSkyline(context: CanvasRenderingContext2D, camera: Camera, { size }: SceneProp): void {
  const unit = (Math.max(...size) * camera.scale) / 100;
  const [left, floor] = camera.origin;
  for (const [row, color] of ["#12143a", GROUND].entries()) {
    const random = seeded(row + 3);
    for (let x = left - 150 * unit; x < Math.min(camera.width, left + 250 * unit); ) {
      const [wide, tall] = [random(1.4, 3.4) * unit, (1 + random() ** 2 * (row ? 3.6 : 6)) * unit];
      context.fillStyle = color;
      context.fillRect(x, floor - tall, wide + 1, tall + 1);
      for (let light = 0; row && light < (tall / unit) * 1.2; light++) {
        context.fillStyle = css(0xffcf7a, random(0.2, 0.7));
        const [across, up] = [Math.floor(random(1, wide / unit / 0.45 - 1)), Math.floor(random(1, tall / unit / 0.55))];
        context.fillRect(x + across * 0.45 * unit, floor - up * 0.55 * unit, unit * 0.18, unit * 0.24);
      }
      x += wide;
    }
  }
}
