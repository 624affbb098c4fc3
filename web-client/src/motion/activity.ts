import { clamp, distance, TICKS_PER_SECOND } from "../geometry.ts";
import { boundingRadius } from "../shape.ts";
import { clothKnots } from "../snapshot/prop-data.ts";
import { type InterpolatedFrame, propsOf } from "./interpolated-frame.ts";

const COLUMNS = 48;
/** A larger crowd is sampled. */
const MAX_SAMPLES = 400;
/** Metres a second. A loose body at rest counts as if it moved this fast, so that a still room shows its bodies. */
const RESTING_SPEED = 0.05;
/** The fraction of the activity that is kept from one sample to the next. */
const MEMORY = 0.9;
/** Another place must be this many times as active as the present one to be worth moving to. */
const HYSTERESIS = 2;
/** A scene's first emitter is its subject, and counts as this many of the others. */
const FIRST_EMITTER = 4;

/** A histogram of recent motion across the room's width. */
export class Activity {
  private readonly columns = new Float32Array(COLUMNS);
  private last?: InterpolatedFrame;

  /** Adds the motion since the last sample. */
  sample(frame: InterpolatedFrame): void {
    const { columns, last } = this;
    const seconds = last ? (frame.tick - last.tick) / TICKS_PER_SECOND : 0;
    const count = (x: number, amount: number) => {
      columns[clamp(Math.floor((x / frame.size[0]) * COLUMNS), 0, COLUMNS - 1)] += amount;
    };
    for (let column = 0; column < COLUMNS; column++) columns[column] *= MEMORY;
    const stride = Math.ceil(frame.ids.length / MAX_SAMPLES);
    for (let index = 0; index < frame.ids.length; index += stride) {
      const { id, look, position } = frame.bodyAt(index);
      if (look.fixed) continue;
      const moved = distance(position, last?.body(id)?.position ?? position);
      // A longer way was a wrap or a respawn.
      const speed = seconds > 0 && moved < frame.size[1] / 2 ? moved / seconds : 0;
      count(position[0], stride * boundingRadius(look.shape) * (speed + RESTING_SPEED));
    }
    for (const [, { at, radius, burst_tick }] of propsOf(frame.props, "firework")) {
      if (frame.tick < burst_tick + TICKS_PER_SECOND) count(at[0], radius ** 2);
    }
    for (const [id] of propsOf(frame.props, "cloth")) {
      const pairs = frame.points.get(id);
      const x = pairs ? clothKnots(pairs).x : [];
      for (let knot = 0; knot < x.length; knot += 8) count(x[knot], frame.size[1] / 50);
    }
    // One with no label is only scenery, such as a chimney.
    const emitters = propsOf(frame.props, "emitter").filter(([, { label }]) => label);
    for (const [place, [id]] of emitters.entries()) {
      count(frame.point(id)?.[0] ?? 0, frame.size[1] * (place === 0 ? FIRST_EMITTER : 1));
    }
    this.last = frame;
  }

  /** Returns where a view `span` metres wide should be centred, if that is clearly better than at `x`. */
  betterThan(x: number, span: number): number | undefined {
    const width = this.last?.size[0] ?? 0;
    const places = Array.from(this.columns, (_, column) => ((column + 0.5) * width) / COLUMNS);
    // Motion counts for less towards the edges of the view.
    const scoreAt = (centre: number) =>
      places.reduce((sum, at, i) => sum + this.columns[i] * Math.max(0, 1 - (2 * Math.abs(at - centre)) / span), 0);
    const scores = places.map(scoreAt);
    const best = Math.max(...scores);
    return best > HYSTERESIS * scoreAt(x) ? places[scores.indexOf(best)] : undefined;
  }
}
