import type { PlayerId, Prop } from "../generated/protocol.ts";
import { memo } from "../memo.ts";
import { type InterpolatedFrame, sceneOf } from "../motion/interpolated-frame.ts";
import type { Trails } from "../motion/trails.ts";
import { Batch, type BatchRenderer, type Blend } from "./batch/batch.ts";
import { SoftwareRenderer } from "./batch/software.ts";
import { WebGlRenderer } from "./batch/webgl.ts";
import { paintBodies } from "./bodies/index.ts";
import { paintTrails } from "./bodies/trails.ts";
import { Camera } from "./camera.ts";
import { newContext, resize } from "./canvas.ts";
import type { Layer, Painter, Painting } from "./painting.ts";
import { PAINTERS } from "./props/index.ts";
import { SceneryCache } from "./scenery.ts";

const hasFlame = memo((looks: InterpolatedFrame["looks"]) => looks.some((look) => look.flame));
const hasAnimatedProp = memo((props: InterpolatedFrame["props"]) =>
  [...props.values()].some(({ type }) => !PAINTERS[type]?.isStatic),
);

const neverMoves = (prop: Prop) => prop.type === "region" || (prop.type === "label" && prop.body == null);

/** Something that only this viewer sees, such as a shape being drawn. */
export type Decoration = (painting: Painting) => void;

/** Turns a frame into pixels, layer by layer. */
export class Renderer {
  readonly camera = new Camera();
  readonly decorations = new Set<Decoration>();
  private readonly context: CanvasRenderingContext2D;
  readonly canvas: HTMLCanvasElement;
  /** An overlay has none. */
  private readonly scenery?: SceneryCache;
  private readonly discs = new Batch();
  private readonly lights = new Batch();
  private last?: { frame: InterpolatedFrame; view: string };
  readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** Made when first needed, since a page may hold only about sixteen WebGL contexts. */
  batchRenderer?: BatchRenderer;

  /** An overlay is transparent, and leaves out whatever never moves. */
  constructor(isOverlay = false) {
    this.context = newContext({ alpha: isOverlay });
    this.canvas = this.context.canvas;
    this.scenery = isOverlay ? undefined : new SceneryCache();
  }

  paint(frame: InterpolatedFrame, trails: Trails, me: PlayerId | undefined): void {
    const { context, camera, canvas, discs, lights } = this;
    const scene = sceneOf(frame.props);
    if (!scene || !this.measure(frame)) return;
    const reducedMotion = this.reducedMotion.matches;
    if (
      !this.needsPainting(
        frame,
        trails,
        [canvas.width, canvas.height, camera.scale, camera.origin, camera.obstacles.length, reducedMotion, me].join(),
      )
    )
      return;
    const painting = {
      context,
      discs,
      lights,
      frame,
      scene,
      camera,
      pixel: 1 / camera.scale,
      me,
      reducedMotion,
      labels: [],
    };
    context.resetTransform();
    if (this.scenery) this.scenery.paint(painting);
    else context.clearRect(0, 0, canvas.width, canvas.height);
    camera.inMetres(context);
    context.lineCap = context.lineJoin = "round";
    this.paintProps("behind", painting);
    paintTrails(painting, trails);
    paintBodies(painting);
    this.flush();
    this.paintProps("front", painting);
    this.paintProps("overlay", painting);
    if (camera.zoom > 1) paintScrollBar(painting);
    for (const decorate of this.decorations) {
      context.save();
      decorate(painting);
      context.restore();
    }
    canvas.dataset.ready ??= "true";
  }

  /** Frees the batch renderer's context or pixels, until it is next needed. */
  release(): void {
    this.batchRenderer?.dispose?.();
    this.batchRenderer = undefined;
  }

  /** A room at rest is not painted again, which saves battery. `view` stands for all else that the pixels depend on. */
  private needsPainting(frame: InterpolatedFrame, trails: Trails, view: string): boolean {
    const { last } = this;
    this.last = this.decorations.size === 0 ? { frame, view } : undefined;
    if (!last || !this.last || last.view !== view || !frame.matches(last.frame)) return true;
    const isAnimated = trails.byBody.size > 0 || hasFlame(frame.looks) || hasAnimatedProp(frame.props);
    return isAnimated && frame.tick !== last.frame.tick;
  }

  /** Fits the camera to the canvas's size on the screen. Returns false while it has none. */
  measure(frame: InterpolatedFrame): boolean {
    const { camera, canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return false;
    Object.assign(camera, { width, height, pixelRatio: devicePixelRatio });
    resize(canvas, Math.round(width * camera.pixelRatio), Math.round(height * camera.pixelRatio));
    camera.fit(frame.size);
    return true;
  }

  private paintProps(layer: Layer, painting: Painting): void {
    const { context } = this;
    let lastPaint: unknown;
    context.save();
    for (const [id, prop] of painting.frame.props) {
      const paint = (PAINTERS[prop.type] as Painter<Prop> | undefined)?.[layer];
      if (!paint || (!this.scenery && neverMoves(prop))) continue;
      if (paint !== lastPaint) {
        context.restore();
        context.save();
      }
      lastPaint = paint;
      paint(prop, painting, id);
    }
    context.restore();
    this.flush();
  }

  private flush(): void {
    this.flushBatch(this.discs, "solid");
    this.flushBatch(this.lights, "light");
  }

  private flushBatch(batch: Batch, blend: Blend): void {
    if (batch.count === 0) return;
    const { context, camera } = this;
    context.save();
    camera.inPixels(context);
    if (blend === "light") context.globalCompositeOperation = "lighter";
    this.batchRenderer ??=
      WebGlRenderer.onHardware(() => (this.batchRenderer = new SoftwareRenderer())) ?? new SoftwareRenderer();
    this.batchRenderer.paint(batch, blend, camera, context);
    context.restore();
    batch.count = 0;
  }
}

/** Shows which part of the room's width is in view. */
function paintScrollBar({ context, camera }: Painting): void {
  const { viewport, span, centre, worldSize } = camera;
  if (span[0] >= worldSize[0]) return;
  const scale = (viewport.right - viewport.left) / worldSize[0];
  context.save();
  camera.inPixels(context);
  context.beginPath();
  context.roundRect(viewport.left + (centre[0] - span[0] / 2) * scale, viewport.bottom + 3, span[0] * scale, 4, 2);
  context.fillStyle = "#ffffff70";
  context.fill();
  context.restore();
}
