/** A 2D context on a new canvas, which is in no page. */
export function newContext(settings?: CanvasRenderingContext2DSettings): CanvasRenderingContext2D {
  const context = document.createElement("canvas").getContext("2d", settings);
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/** Sets a canvas's size only if it differs, since setting it clears and reallocates the canvas. */
export function resize(canvas: HTMLCanvasElement, width: number, height: number): boolean {
  const differs = canvas.width !== width || canvas.height !== height;
  if (differs) Object.assign(canvas, { width, height });
  return differs;
}

export const FONT_FAMILY = 'ui-rounded, system-ui, "Segoe UI", "Noto Sans", sans-serif';
