import { useState } from "preact/hooks";
import type { Sample } from "../../generated/protocol.ts";
import { clamp, TICKS_PER_SECOND } from "../../geometry.ts";
import { divisions, figure } from "./numbers.ts";
import type { Quantity } from "./quantities.ts";

const WIDTH = 288;
/** The space round the lines, for the axes' numbers. */
const [LEFT, TOP, RIGHT, BOTTOM] = [40, 6, 16, 16];
const COLORS = ["#ff8a9c", "#4cc9f0", "#ffd166"];
/** A line that varies by less than this share of its size is flat, and its noise is not stretched to fill the graph. */
const FLAT = 0.02;
const LEAST_RANGE = 1e-3;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, PageDown: -30, PageUp: 30 };

/** The tick that all graphs read, and the tick at which a drag began. */
export interface Cursor {
  tick: number;
  from?: number;
}

interface GraphProps {
  quantity: Quantity;
  samples: Sample[];
  /** The ticks at the left and right ends. */
  span: [number, number];
  height: number;
  cursor?: Cursor;
  setCursor(cursor: Cursor): void;
  /** Shown in place of the last sample, which an edit in a pause may have outdated. */
  now?: Sample;
}

/** One quantity against time, with its values at the cursor. A click on a line's name hides the line. */
export function Graph({ quantity, samples, span: [start, end], height, cursor, setCursor, now }: GraphProps) {
  const [hidden, setHidden] = useState<string[]>([]);
  const ticks = samples.map(({ totals }) => totals.tick);
  const lines = Object.entries(quantity.lines).map(([name, line], i) => {
    const values = samples.map((sample, at) => line(sample, samples[at - 1]));
    return { name, values, color: COLORS[i], isShown: !hidden.includes(name), latest: now && line(now) };
  });
  const shown = lines.filter(({ isShown }) => isShown);
  const [low, high] = rangeOf(shown.flatMap(({ values }) => values));
  const x = (tick: number) => LEFT + ((WIDTH - LEFT - RIGHT) * (tick - start)) / (end - start);
  const y = (value: number) => TOP + ((height - TOP - BOTTOM) * (high - value)) / (high - low);
  const readAt = cursor ? ticks.findLastIndex((tick) => tick <= cursor.tick) : ticks.length - 1;
  const readTick = ticks[readAt] ?? start;
  const marked = x(clamp(cursor?.from ?? readTick, start, end));
  const onto = (tick: number) => clamp(Math.round(tick), ticks[0] ?? start, ticks.at(-1) ?? start);

  function tickUnder({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    return onto(start + ((((clientX - left) * WIDTH) / width - LEFT) * (end - start)) / (WIDTH - LEFT - RIGHT));
  }

  return (
    <figure class="graph">
      <figcaption>{`${quantity.name}, ${quantity.unit}`}</figcaption>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`${quantity.name} against time`}
        aria-valuemin={start / TICKS_PER_SECOND}
        aria-valuemax={end / TICKS_PER_SECOND}
        aria-valuenow={readTick / TICKS_PER_SECOND}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setCursor({ tick: tickUnder(event), from: tickUnder(event) });
        }}
        onPointerMove={(event) => event.buttons && setCursor({ ...cursor, tick: tickUnder(event) })}
        onKeyDown={(event) => {
          if (!(event.key in KEY_STEPS)) return;
          event.preventDefault();
          event.stopPropagation();
          const tick = onto((cursor?.tick ?? readTick) + KEY_STEPS[event.key]);
          setCursor({ tick, from: event.shiftKey ? (cursor?.from ?? readTick) : tick });
        }}
      >
        <svg viewBox={`0 0 ${WIDTH} ${height}`} aria-hidden="true">
          {divisions(low, high, height / 26).map((value) => (
            <g key={value}>
              <path class={value === 0 ? "axis" : "grid"} d={`M${LEFT} ${y(value)}H${WIDTH - RIGHT}`} />
              <text x={LEFT - 4} y={y(value) + 3} text-anchor="end">
                {Math.abs(value) < 1e5 ? figure(value) : value.toExponential(1).replace("+", "")}
              </text>
            </g>
          ))}
          {divisions(start / TICKS_PER_SECOND, end / TICKS_PER_SECOND, 6).map((seconds) => (
            <g key={`${seconds} s`}>
              <path class="grid" d={`M${x(seconds * TICKS_PER_SECOND)} ${TOP}V${height - BOTTOM}`} />
              <text x={x(seconds * TICKS_PER_SECOND)} y={height - 4} text-anchor="middle">{`${seconds} s`}</text>
            </g>
          ))}
          <path class="axis" d={`M${LEFT} ${TOP}V${height - BOTTOM}`} />
          {shown.map(({ name, color, values }) => (
            <path
              key={name}
              class="line"
              stroke={color}
              d={values
                .map((value, i) =>
                  value === undefined
                    ? ""
                    : `${values[i - 1] === undefined ? "M" : "L"}${x(ticks[i]).toFixed(1)} ${y(value).toFixed(1)}`,
                )
                .join("")}
            />
          ))}
          {cursor && <path class="cursor" d={`M${marked} ${TOP}H${x(cursor.tick)}V${height - BOTTOM}H${marked}z`} />}
        </svg>
      </div>
      <div class="legend">
        {lines.map(({ name, color, values, isShown, latest }) => {
          const value = (cursor ? undefined : latest) ?? values[readAt];
          return (
            <button
              key={name}
              type="button"
              aria-pressed={isShown}
              onClick={() => setHidden(isShown ? [...hidden, name] : hidden.filter((other) => other !== name))}
            >
              <span style={{ color }}>{name}</span> <data>{value === undefined ? "–" : figure(value)}</data>
            </button>
          );
        })}
      </div>
    </figure>
  );
}

/** The least and greatest values to show. */
function rangeOf(values: (number | undefined)[]): [number, number] {
  const known = values.filter((value) => value !== undefined);
  const [low, high] = known.length > 0 ? [Math.min(...known), Math.max(...known)] : [0, 1];
  const range = Math.max(1.1 * (high - low), FLAT * Math.abs(high), LEAST_RANGE);
  return [(low + high - range) / 2, (low + high + range) / 2];
}
