import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { css, PALETTE } from "../paint/color.ts";
import { useTemporary, useThrottled } from "./hooks.ts";
import { Icon, type IconName } from "./icons.tsx";

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick(): void;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, pressed, disabled }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Button({
  children,
  onClick,
  once,
  ...rest
}: {
  children: ComponentChildren;
  onClick(): void;
  disabled?: boolean;
  class?: string;
  /** The second half of a double click does nothing. */
  once?: boolean;
}) {
  return (
    <button type="button" class="button" onClick={({ detail }) => (once && detail > 1) || onClick()} {...rest}>
      {children}
    </button>
  );
}

export interface Field<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
  disabled?: boolean;
}

export function Switch({ label, value, onChange, disabled }: Field<boolean>) {
  return (
    <label class="row">
      {label}
      <input
        type="checkbox"
        class="switch"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </label>
  );
}

/** One choice out of a few, side by side. */
export function Choice<Value>({ label, value, onChange, options }: Field<Value> & { options: [Value, string][] }) {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(([option, words]) => (
        <button key={words} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}

/** Milliseconds for which a slider shows its own value after a move, while the room's catches up. */
const SLIDER_HOLD_MS = 1200;
/** A slider reports at most this often, since each report may be an edit that the server stores. */
const SLIDER_REPORT_MS = 100;

export function Slider({
  label,
  value,
  onChange,
  unit,
  ...range
}: Field<number> & { min: number; max: number; step: number; unit?: string }) {
  const [moved, setMoved] = useTemporary<number>(SLIDER_HOLD_MS);
  const report = useThrottled(onChange, SLIDER_REPORT_MS);
  const shown = moved ?? value;
  const move = (to: number) => {
    setMoved(to);
    report(to);
  };
  return (
    <label class="slider">
      <span>{label}</span>
      {unit !== undefined && <span aria-hidden="true">{`${Number(shown.toFixed(2))} ${unit}`}</span>}
      <input type="range" {...range} value={shown} onInput={(event) => move(event.currentTarget.valueAsNumber)} />
    </label>
  );
}

/** A text field that shows `value` except while someone is typing in it, and reports what they typed when they finish. */
export function TextField({
  label,
  value,
  onChange,
  ...rest
}: Field<string> & { maxLength?: number; placeholder?: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [focused, setFocused] = useState(false);
  useEffect(() => {
    if (input.current && !focused) input.current.value = value;
  }, [value, focused]);
  return (
    <label class="entry">
      <span>{label}</span>
      <input
        ref={input}
        dir="auto"
        autoComplete="off"
        {...rest}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

const COLOR_NAMES = ["Pink", "Orange", "Yellow", "Green", "Sky blue", "Indigo", "Violet"];
export const COLORS = PALETTE.map((color) => css(color));

export function Swatches({ label, value, onChange }: Field<string>) {
  return (
    <fieldset class="swatches" aria-label={label}>
      {COLORS.map((color, i) => (
        <button
          key={color}
          type="button"
          style={{ color }}
          aria-label={COLOR_NAMES[i]}
          aria-pressed={color === value}
          onClick={() => onChange(color)}
        />
      ))}
    </fieldset>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}
