import { add, edges, type Point, rotate } from "../../geometry.ts";
import { type InterpolatedFrame, propsOf } from "../../motion/interpolated-frame.ts";
import { primitivesOf } from "../../shape.ts";
import { forEachThread } from "../props/cloth.ts";

/** About one for each pixel across a small screen. */
const LANES = 1024;

/**
 * What falling things land on: the height of the first surface in each of a row of parallel lanes. A lane is named by
 * where it meets the floor, and leans `slant` metres sideways for each metre up.
 */
export class HeightMap {
  readonly left: number;
  readonly width: number;
  readonly #slant: number;
  readonly #heights = new Float32Array(LANES);

  constructor(frame: InterpolatedFrame, slant: number) {
    const [width, height] = frame.size;
    this.#slant = slant;
    this.left = Math.min(0, -slant * height);
    this.width = width + Math.abs(slant * height);
    for (let index = 0; index < frame.ids.length; index++) {
      const { shape, sensor } = frame.looks[index];
      if (sensor) continue;
      if ("circle" in shape) this.#addDisc([frame.x[index], frame.y[index]], shape.circle);
      else this.#addBody(frame, index);
    }
    for (const [id, cloth] of propsOf(frame.props, "cloth")) {
      forEachThread(cloth, frame.points.get(id), (from, to) => this.#addEdge(from, to));
    }
  }

  /** The height of the first surface in the lane that meets the floor at `x`. */
  heightAt(x: number): number {
    return this.#heights[Math.floor(this.#lane(x, 0))] ?? 0;
  }

  #lane(x: number, y: number): number {
    return ((x - this.#slant * y - this.left) / this.width) * LANES;
  }

  #addBody(frame: InterpolatedFrame, index: number): void {
    const { look, position, angle } = frame.bodyAt(index);
    for (const { points, radius, solid } of primitivesOf(look.shape)) {
      const corners = points.map((point) => add(position, rotate(point, angle)));
      for (const corner of radius > 0 ? corners : []) this.#addDisc(corner, radius);
      for (const [from, to] of edges(corners, solid)) {
        const outward = rotate([0, radius], Math.atan2(to[1] - from[1], to[0] - from[0]));
        for (const side of radius > 0 ? [1, -1] : [0]) this.#addEdge(add(from, outward, side), add(to, outward, side));
      }
    }
  }

  #addDisc([x, y]: Point, radius: number): void {
    const [slant, heights] = [this.#slant, this.#heights];
    const stretch = 1 + slant * slant;
    const middle = this.#lane(x, y) - 0.5;
    const reach = (radius * Math.sqrt(stretch) * LANES) / this.width;
    for (let lane = Math.max(0, Math.ceil(middle - reach)); lane < Math.min(LANES, middle + reach); lane++) {
      const aside = ((lane - middle) * this.width) / LANES;
      const rise = (Math.sqrt(Math.max(0, radius * radius * stretch - aside * aside)) - aside * slant) / stretch;
      heights[lane] = Math.max(heights[lane], y + rise);
    }
  }

  #addEdge(from: Point, to: Point): void {
    const [start, end] = [this.#lane(...from) - 0.5, this.#lane(...to) - 0.5];
    const last = Math.min(LANES, Math.max(start, end));
    for (let lane = Math.max(0, Math.ceil(Math.min(start, end))); lane < last; lane++) {
      const height = from[1] + ((to[1] - from[1]) * (lane - start)) / (end - start);
      this.#heights[lane] = Math.max(this.#heights[lane], height);
    }
  }
}

/** The height, in metres, of a wide screen that the room just fits. Drops and flakes are sized by it. */
export const screenHeight = ({ size }: InterpolatedFrame) => Math.max(size[1], (size[0] * 9) / 16);
