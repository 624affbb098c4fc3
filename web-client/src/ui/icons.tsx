/** Outlines on a 24-pixel square. */
const PATHS = {
  hand: "M8 13V5.5a1.5 1.5 0 0 1 3 0V11m0-1V4a1.5 1.5 0 0 1 3 0v7m0-5.5a1.5 1.5 0 0 1 3 0V12m0-3.5a1.5 1.5 0 0 1 3 0V15a6.5 6.5 0 0 1-12.2 3.1L5 13.3a1.5 1.5 0 0 1 2.5-1.6L9 14",
  add: "M12 3a9 9 0 1 0 .01 0M12 8v8M8 12h8",
  tie: "M5 3.5a2.5 2.5 0 1 0 .01 0M19 7.5a2.5 2.5 0 1 0 .01 0M5.3 8.5C6.5 22 16 23 18.5 12.5",
  cut: "M6.5 14.5a3 3 0 1 0 .01 0M17.5 14.5a3 3 0 1 0 .01 0M8.3 15L18 3.5M15.7 15L6 3.5",
  firework:
    "M12 3v4M12 17v4M3 12h4M17 12h4M5.6 5.6l2.8 2.8M15.6 15.6l2.8 2.8M18.4 5.6l-2.8 2.8M8.4 15.6l-2.8 2.8M12 12h.01",
  erase:
    "M8.5 20l-4.5-4.5a1.5 1.5 0 0 1 0-2L13.5 4a1.5 1.5 0 0 1 2 0L20 8.5a1.5 1.5 0 0 1 0 2L10.5 20M8 9.5l6.5 6.5M8.5 20H20",
  undo: "M8 5L4 9l4 4M4 9h10.5a5.5 5.5 0 0 1 0 11H10",
  ball: "M12 4a8 8 0 1 0 .01 0",
  box: "M5 5h14v14H5z",
  drawn: "M4 20l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  scenes: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  share: "M12 15V4M8 7.5l4-4 4 4M5 12v6a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2v-6",
  lab: "M9 3.5h6M10 3.5v6l-5.3 8.7A1.5 1.5 0 0 0 6 20.5h12a1.5 1.5 0 0 0 1.3-2.3L14 9.5v-6M7.2 14.5h9.6",
  settings: "M4 7h8M17 7h3M4 17h3M12 17h8M14.5 4.5a2.5 2.5 0 1 0 .01 0M9.5 14.5a2.5 2.5 0 1 0 .01 0",
  close: "M6 6l12 12M18 6L6 18",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 4.5v15l12-7.5z",
  step: "M6 5.5v13l9-6.5zM18.5 5.5v13",
  show: "M9 18V6l11-2v12M6 15a3 3 0 1 0 .01 0M17 13a3 3 0 1 0 .01 0",
  sound: "M4 9.5v5h3.5l5 4v-13l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  action: "M12 6a6 6 0 1 0 .01 0",
  closer: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L20 20M10.5 8v5M8 10.5h5",
  open: "M13 4h7v7M20 4l-9 9M17 15v3a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2h3",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
