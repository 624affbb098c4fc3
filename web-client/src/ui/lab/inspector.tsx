import type { Client } from "../../client/client.ts";
import type { BodyEdit, BodyMeasures } from "../../generated/protocol.ts";
import type { Report } from "../hooks.ts";
import { parseNumber } from "../typed.ts";
import { TextField } from "../widgets.tsx";
import { figure } from "./numbers.ts";

interface InspectorProps {
  client: Client;
  body: BodyMeasures;
  report: Report;
}

/** The server's own figures for one body, each of which can be typed over. */
export function Inspector({ client, body, report }: InspectorProps) {
  const { id, position, velocity } = body.state;
  const fields: [string, number, (value: number) => Omit<BodyEdit, "id">][] = [
    ["Mass, kg", body.mass, (mass) => ({ mass })],
    ["Velocity x, m/s", velocity[0], (x) => ({ velocity: [x, velocity[1]] })],
    ["Velocity y, m/s", velocity[1], (y) => ({ velocity: [velocity[0], y] })],
    ["Spin, rad/s", body.state.spin, (spin) => ({ spin })],
    ["x, m", position[0], (x) => ({ position: [x, position[1]] })],
    ["y, m", position[1], (y) => ({ position: [position[0], y] })],
    ["Restitution", body.restitution, (restitution) => ({ restitution })],
    ["Friction", body.friction, (friction) => ({ friction })],
  ];

  function edit(typed: string, change: (value: number) => Omit<BodyEdit, "id">): void {
    try {
      client.send({ type: "edit", id, ...change(parseNumber(typed)) });
    } catch (error) {
      report(error as Error);
    }
  }

  return (
    <div class="inspector">
      {fields.map(([label, value, change]) => (
        <TextField
          key={`${id} ${label}`}
          label={label}
          value={figure(value)}
          onChange={(typed) => edit(typed, change)}
        />
      ))}
    </div>
  );
}
