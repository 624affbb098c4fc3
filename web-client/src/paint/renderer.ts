import type { PlayerId, Prop } from "../generated/protocol.ts";
import { memo } from "../memo.ts";
import { type Picture, stageOf } from "../motion/picture.ts";
import type { Trails } from "../motion/trails.ts";
import { paintBodies } from "./bodies/index.ts";
import { paintTrails } from "./bodies/trails.ts";
import { Camera } from "./camera.ts";
import { newContext, resize } from "./canvas.ts";
import { type Blend, PackedList, type PackedPainter } from "./packed/list.ts";
import { PixelPainter } from "./packed/pixels.ts";
import { WebGlPainter } from "./packed/webgl.ts";
import type { LayerName, Painter, Painting } from "./painting.ts";
import { PAINTERS } from "./props/index.ts";
import { Scenery } from "./scenery.ts";

const hasFlame = memo((looks: Picture["looks"]) => looks.some((look) => look.flame));
const hasAnimatedProp = memo((props: Picture["props"]) =>
  [...props.values()].some(({ type }) => !PAINTERS[type]?.timeless),
);

/** Something that only this viewer sees, such as a shape being drawn. */
export type Decoration = (painting: Painting) => void;

/** Turns a picture into pixels, layer by layer. */
export class Renderer {
  readonly camera = new Camera();
  readonly decorations = new Set<Decoration>();
  private readonly context = newContext({ alpha: false });
  readonly canvas = this.context.canvas;
  private readonly scenery = new Scenery();
  private readonly discs = new PackedList();
  private readonly lights = new PackedList();
  private last?: { picture: Picture; view: string };
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** Made when first needed, since a page may hold only about sixteen WebGL contexts. */
  packed?: PackedPainter;

  paint(picture: Picture, trails: Trails, me: PlayerId | undefined): void {
    const { context, camera, canvas, discs, lights } = this;
    const stage = stageOf(picture.props);
    if (!stage || !this.measure(picture)) return;
    const calm = this.reducedMotion.matches;
    if (
      !this.needsPainting(picture, trails, [canvas.width, canvas.height, camera.scale, camera.origin, calm, me].join())
    )
      return;
    const painting = { context, discs, lights, picture, stage, camera, pixel: 1 / camera.scale, me, calm };
    this.scenery.paint(painting);
    camera.inMetres(context);
    context.lineCap = context.lineJoin = "round";
    this.paintProps("behind", painting);
    paintTrails(painting, trails);
    paintBodies(painting);
    this.flush();
    this.paintProps("front", painting);
    this.paintProps("overlay", painting);
    for (const decorate of this.decorations) {
      context.save();
      decorate(painting);
      context.restore();
    }
    canvas.dataset.ready ??= "true";
  }

  /** Gives up the packed painter's context or pixels, until it is next needed. */
  release(): void {
    this.packed?.dispose?.();
    this.packed = undefined;
  }

  /** A room at rest costs no painting, and so no battery. `view` stands for all else that the pixels depend on. */
  private needsPainting(picture: Picture, trails: Trails, view: string): boolean {
    const { last } = this;
    this.last = this.decorations.size === 0 ? { picture, view } : undefined;
    if (!last || !this.last || last.view !== view || !picture.matches(last.picture)) return true;
    const isAnimated = trails.byBody.size > 0 || hasFlame(picture.looks) || hasAnimatedProp(picture.props);
    return isAnimated && picture.tick !== last.picture.tick;
  }

  /** Follows the canvas's size on the screen. False while it has none. */
  private measure(picture: Picture): boolean {
    const { camera, canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return false;
    Object.assign(camera, { width, height, density: devicePixelRatio });
    resize(canvas, Math.round(width * camera.density), Math.round(height * camera.density));
    camera.fit(picture.size);
    return true;
  }

  private paintProps(layer: LayerName, painting: Painting): void {
    const { context } = this;
    let lastPaint: unknown;
    context.save();
    for (const [id, prop] of painting.picture.props) {
      const paint = (PAINTERS[prop.type] as Painter<Prop> | undefined)?.[layer];
      if (!paint) continue;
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
    this.flushList(this.discs, "solid");
    this.flushList(this.lights, "light");
  }

  private flushList(list: PackedList, blend: Blend): void {
    if (list.count === 0) return;
    const { context, camera } = this;
    context.save();
    camera.inPixels(context);
    if (blend === "light") context.globalCompositeOperation = "lighter";
    this.packed ??= WebGlPainter.onHardware(() => (this.packed = new PixelPainter())) ?? new PixelPainter();
    this.packed.paint(list, blend, camera, context);
    context.restore();
    list.count = 0;
  }
}
