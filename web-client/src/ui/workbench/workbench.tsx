import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Command, SceneProp } from "../../generated/protocol.ts";
import type { Point } from "../../geometry.ts";
import { isForPage } from "../../input/steering.ts";
import type { Painting } from "../../paint/painting.ts";
import type { RoomView } from "../../room-view.ts";
import { type Report, useWindowEvent } from "../hooks.ts";
import { sendEdit } from "../lab/edits.ts";
import { roundUp } from "../lab/numbers.ts";
import { NOTHING, type Selected, sizeOf } from "../lab/selection.ts";
import { useDecoration } from "../lab/use-decoration.ts";
import { Button, COLORS, Swatches, Switch } from "../widgets.tsx";
import { RoomSetup } from "./room-setup.tsx";
import { paintHandles } from "./select-tool.ts";
import type { ToolContext } from "./tool-context.ts";
import { TOOLS, type ToolName } from "./tools.ts";

/** The most squares of the grid along the room's height, or along that of a wide screen that the room just fits. */
const GRID_ROWS = 25;

interface WorkbenchProps {
  room: RoomView;
  scene: SceneProp;
  selected: Selected;
  select(selected: Selected): void;
  report: Report;
  /** The selection's figures. */
  children: ComponentChildren;
}

/** The tools that build machines. While it is open, they take the place of the toolbar's. */
export function Workbench({ room, scene, selected, select, report, children }: WorkbenchProps) {
  const { client } = room;
  const [tool, setTool] = useState<ToolName>("Select");
  const [snaps, setSnaps] = useState(true);
  const [color, setColor] = useState(COLORS[4]);
  const [extendsSelection, setExtends] = useState(false);
  const grid = roundUp(Math.max(scene.size[1], (scene.size[0] * 9) / 16) / GRID_ROWS);
  const run = (command: Command) => sendEdit(client, command, report);
  const say = (message: string) => report({ message });
  const context: ToolContext = { selected, select, extendsSelection, grid, snaps, color, run, say };

  useLayoutEffect(() => {
    room.tool = TOOLS[tool].make(context);
  });
  useDecoration(room, (painting) => {
    if (snaps) paintGrid(painting, grid);
    if (tool === "Select") paintHandles(painting, selected);
  });

  async function duplicate(): Promise<void> {
    const places = selected.bodies.flatMap((id) => room.drawnFrame?.body(id) ?? []).map(({ position }) => position);
    // Towards the middle of the room, where there is space.
    const [x, y] = [0, 1].map((axis) => (places.some((at) => at[axis] > scene.size[axis] - 2 * grid) ? -2 : 2) * grid);
    const first = (await run({ type: "duplicate", bodies: selected.bodies, by: [x, y] }))?.id;
    if (first != null) select({ ...NOTHING, bodies: places.map((_, i) => first + i) });
    setTool("Select");
  }

  async function remove(): Promise<void> {
    select(NOTHING);
    if (!(await run({ type: "delete", ...selected }))) select(selected);
  }

  function paint(chosen: string): void {
    setColor(chosen);
    if (selected.bodies.length === 1) void run({ type: "edit", id: selected.bodies[0], color: chosen });
  }

  useWindowEvent("keyup", (event) => setExtends(event.shiftKey));
  useWindowEvent("blur", () => setExtends(false));
  useWindowEvent("keydown", (event) => {
    setExtends(event.shiftKey);
    const key = event.key.toLowerCase();
    const isShortcut = (event.ctrlKey || event.metaKey) && !(event.target instanceof HTMLInputElement);
    if (isShortcut && (key === "y" || (key === "z" && event.shiftKey))) void run({ type: "redo" });
    else if (isShortcut && key === "d" && selected.bodies.length > 0) void duplicate();
    else if (["delete", "backspace"].includes(key) && sizeOf(selected) > 0 && !isForPage(event)) void remove();
    else return;
    event.preventDefault();
  });

  return (
    <>
      <fieldset class="parts" aria-label="Workbench tools">
        {(Object.keys(TOOLS) as ToolName[]).map((name) => (
          <button key={name} type="button" aria-pressed={name === tool} onClick={() => setTool(name)}>
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
              <path d={TOOLS[name].icon} />
            </svg>
            {name}
          </button>
        ))}
      </fieldset>
      <small class="tip">{TOOLS[tool].tip}</small>
      <div class="buttons edit-buttons">
        <Button onClick={() => run({ type: "undo" })}>Undo</Button>
        <Button onClick={() => run({ type: "redo" })}>Redo</Button>
        <Button disabled={selected.bodies.length === 0} onClick={duplicate}>
          Duplicate
        </Button>
        <Button disabled={sizeOf(selected) === 0} onClick={remove}>
          Delete
        </Button>
      </div>
      {children}
      <section>
        <Swatches label="Colour" value={color} onChange={paint} />
        <Switch label={`Snap to a grid of ${grid} m`} value={snaps} onChange={setSnaps} />
      </section>
      <RoomSetup client={client} scene={scene} report={report} />
    </>
  );
}

/** The lines of the grid that are in view. */
function paintGrid({ context, camera, scene, pixel }: Painting, grid: number): void {
  const low = camera.toWorld([0, camera.height]).map((value) => Math.max(0, value));
  const high = camera.toWorld([camera.width, 0]).map((value, axis) => Math.min(scene.size[axis], value));
  context.beginPath();
  for (const axis of [0, 1]) {
    for (let along = Math.ceil(low[axis] / grid) * grid; along <= high[axis]; along += grid) {
      context.moveTo(...(low.with(axis, along) as Point));
      context.lineTo(...(high.with(axis, along) as Point));
    }
  }
  context.strokeStyle = "#ffffff10";
  context.lineWidth = pixel;
  context.stroke();
}
