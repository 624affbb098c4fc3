import { useLayoutEffect, useState } from "preact/hooks";
import { addTool, type NewBody } from "../input/tools/add.ts";
import { cutTool, eraseTool, tieTool } from "../input/tools/build.ts";
import { fireworkTool } from "../input/tools/firework.ts";
import { handTool } from "../input/tools/hand.ts";
import { waterTool } from "../input/tools/water.ts";
import type { RoomView } from "../room-view.ts";
import { useFireworkOptions } from "./firework-options.tsx";
import type { Report } from "./hooks.ts";
import { COLORS, IconButton, Slider, Swatches } from "./widgets.tsx";

const TOOLS = {
  hand: { label: "Hand", needs: "play", tip: "" },
  add: { label: "Add", needs: "build", tip: "Tap to add one, or flick to throw it in." },
  tie: { label: "Pin and rope", needs: "build", tip: "Tap a body to pin it. Drag to tie a rope." },
  cut: { label: "Cut", needs: "build", tip: "Swipe across a rope, a pin or a cloth." },
  firework: { label: "Firework", needs: "play", tip: "Tap where it should burst." },
  water: { label: "Water", needs: "build", tip: "Hold to pour water." },
  erase: { label: "Erase", needs: "build", tip: "Tap or rub to remove." },
} as const;

type ToolName = keyof typeof TOOLS;

const KINDS = { ball: "Ball", box: "Box", drawn: "Draw a shape" } as const;

interface ToolbarProps {
  room: RoomView;
  say(tip: string): void;
  report: Report;
  isLabOpen: boolean;
}

/** The tools that this visitor may use, and the chosen one's options. */
export function Toolbar({ room, say, report, isLabOpen }: ToolbarProps) {
  const { client } = room;
  const [picked, pick] = useState<ToolName>("hand");
  const [body, setBody] = useState<Omit<NewBody, "color">>({ kind: "ball", size: 0.04 });
  const [soaks, setSoaks] = useState(false);
  const [color, setColor] = useState(COLORS[0]);
  const { fields, rocket } = useFireworkOptions(client, report);
  const allowed = (Object.keys(TOOLS) as ToolName[]).filter((name) => client.may(TOOLS[name].needs));
  const chosen = allowed.includes(picked) ? picked : "hand";

  // The Lab invites a tap on a body, which must not erase or pin it.
  useLayoutEffect(() => {
    if (isLabOpen) pick("hand");
  }, [isLabOpen]);
  useLayoutEffect(() => {
    const firework = fireworkTool({ ...rocket, color });
    room.tool = {
      hand: handTool,
      add: addTool({ ...body, color }),
      tie: tieTool,
      cut: cutTool,
      firework,
      water: waterTool(soaks ? "soak" : "pour"),
      erase: eraseTool,
    }[chosen];
  });

  if (allowed.length === 0) return client.room ? <p class="pill tools">The host has set guests to watch.</p> : null;
  const swatches = <Swatches label="Colour" value={color} onChange={setColor} />;
  return (
    <div class="tools">
      <fieldset class="toolbar card" aria-label="Tools">
        {allowed.map((name) => (
          <IconButton
            key={name}
            icon={name}
            label={TOOLS[name].label}
            pressed={name === chosen}
            onClick={() => {
              pick(name);
              say(TOOLS[name].tip);
            }}
          />
        ))}
        {client.may("build") && (
          <>
            <hr />
            <IconButton icon="undo" label="Undo" onClick={() => room.send({ type: "undo" })} />
          </>
        )}
      </fieldset>
      {chosen === "add" && (
        <div class="options card">
          {(Object.keys(KINDS) as NewBody["kind"][]).map((kind) => (
            <IconButton
              key={kind}
              icon={kind}
              label={KINDS[kind]}
              pressed={kind === body.kind}
              onClick={() => {
                setBody({ ...body, kind });
                say(kind === "drawn" ? "Draw a loop for a solid shape, or a line for a bar." : TOOLS.add.tip);
              }}
            />
          ))}
          <Slider
            label="Size"
            min={0.01}
            max={0.12}
            step={0.005}
            value={body.size}
            disabled={body.kind === "drawn"}
            onChange={(size) => setBody({ ...body, size })}
          />
          {swatches}
        </div>
      )}
      {chosen === "water" && (
        <div class="options card">
          {[false, true].map((isSponge) => (
            <IconButton
              key={isSponge}
              icon={isSponge ? "sponge" : "water"}
              label={isSponge ? "Sponge" : "Pour"}
              pressed={isSponge === soaks}
              onClick={() => {
                setSoaks(isSponge);
                say(isSponge ? "Rub to soak water up." : TOOLS.water.tip);
              }}
            />
          ))}
        </div>
      )}
      {chosen === "firework" && (
        <div class="options card">
          {fields}
          {swatches}
        </div>
      )}
    </div>
  );
}
