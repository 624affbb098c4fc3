import type { Command, Done } from "../../generated/protocol.ts";
import type { Point } from "../../geometry.ts";
import type { Selected } from "../lab/selection.ts";

/** What the workbench's tools share. */
export interface ToolContext {
  selected: Selected;
  select(selected: Selected): void;
  /** Whether a press adds to the selection. */
  extendsSelection: boolean;
  /** The side of the grid's squares, in metres. New parts take their sizes from it. */
  grid: number;
  snaps: boolean;
  color: string;
  /** Sends an edit. If it is refused, it tells the user and gives nothing. */
  run(command: Command): Promise<Done | undefined>;
  /** Tells the user what a gesture lacked. */
  say(message: string): void;
}

/** The nearest multiple of `step`, if snapping is on. */
export const snapTo = ({ snaps }: ToolContext, value: number, step: number) =>
  snaps ? Number((Math.round(value / step) * step).toPrecision(12)) : value;

export const onGrid = (context: ToolContext, [x, y]: Point): Point => [
  snapTo(context, x, context.grid),
  snapTo(context, y, context.grid),
];
