import { ballTool, boxTool, rampTool, wallTool } from "./body-tools.ts";
import { gearTool, hingeTool, motorTool, pulleyTool, rodTool, ropeTool, springTool, weldTool } from "./joint-tools.ts";
import { selectTool } from "./select-tool.ts";

const TO_A_BODY = "Drag from a body to another, or to empty space.";

/** Each tool, with its outline on a 24-pixel square and how to use it. */
export const TOOLS = {
  Select: {
    make: selectTool,
    icon: "M6 3.5l13 9-6 1.5-3 6z",
    tip: "Tap a part, or drag round several. The dot turns them; the square resizes.",
  },
  Ball: { make: ballTool, icon: "M12 4a8 8 0 1 0 .01 0", tip: "Tap, or drag out from its middle." },
  Box: { make: boxTool, icon: "M5 5h14v14H5z", tip: "Tap, or drag from corner to corner." },
  Wall: { make: wallTool, icon: "M3 9h18v6H3zM7 15l4-6M13 15l4-6", tip: "Drag from end to end. It never moves." },
  Ramp: { make: rampTool, icon: "M3 19h18V6z", tip: "Drag along its slope. It never moves." },
  Spring: { make: springTool, icon: "M2 12h3l2-5 3 10 4-10 3 10 2-5h3", tip: TO_A_BODY },
  Rod: { make: rodTool, icon: "M5 17a2 2 0 1 0 .01 0M19 3a2 2 0 1 0 .01 0M6.5 17.5l11-11", tip: TO_A_BODY },
  Rope: { make: ropeTool, icon: "M4 5c1 18 14 18 16 4", tip: TO_A_BODY },
  Hinge: {
    make: hingeTool,
    icon: "M12 6a6 6 0 1 0 .01 0M12 12h.01",
    tip: "Tap a body. It turns on what is behind it, or on the ground.",
  },
  Motor: {
    make: motorTool,
    icon: "M19 8a8 8 0 1 0 1 4M19 3v5h-5M12 12h.01",
    tip: "Tap a body to give it a hinge that turns it.",
  },
  Weld: {
    make: weldTool,
    icon: "M4 4h10v10H4zM10 10h10v10H10z",
    tip: "Tap where two bodies overlap, or drag from one to the other.",
  },
  Pulley: {
    make: pulleyTool,
    icon: "M7 17V8a5 5 0 0 1 10 0v5M12 8h.01M5 17h4v4H5zM15 13h4v4h-4z",
    tip: "Drag from one body to another. Their rope runs over two wheels above them.",
  },
  Gear: {
    make: gearTool,
    icon: "M12 6a6 6 0 1 0 .01 0M12 3v3M12 18v3M3 12h3M18 12h3M5.6 5.6l2 2M16.4 16.4l2 2M18.4 5.6l-2 2M7.6 16.4l-2 2",
    tip: "Drag from one wheel to another.",
  },
};

export type ToolName = keyof typeof TOOLS;
