// The server's own figures for one body or one joint, each of which can be typed over.

import type { Client } from "../../client/client.ts";
import { NAME_LENGTH } from "../../generated/constants.ts";
import type { BodyEdit, BodyMeasures, Command, JointEdit, JointMeasures, Look } from "../../generated/protocol.ts";
import { type Point, subtract, TAU } from "../../geometry.ts";
import { propsOf } from "../../motion/interpolated-frame.ts";
import type { Report } from "../hooks.ts";
import { parseNumber } from "../typed.ts";
import { Switch, TextField } from "../widgets.tsx";
import { sendEdit } from "./edits.ts";
import { figure } from "./numbers.ts";

const DEGREE = TAU / 360;

/** A label, the value if the part has one, and the command that changes it. */
type NumberField = [label: string, value: number | null | undefined, change: (value: number) => Command];

interface FieldsProps {
  client: Client;
  report: Report;
  fields: NumberField[];
  /** The part's name and how to change it, if that is offered. */
  name?: [string, (name: string) => Command] | false;
}

function Fields({ client, report, fields, name }: FieldsProps) {
  function send(describe: () => Command): void {
    try {
      void sendEdit(client, describe(), report);
    } catch (error) {
      report(error as Error);
    }
  }
  return (
    <div class="inspector">
      {name && (
        <TextField
          label="Name"
          maxLength={NAME_LENGTH}
          value={name[0]}
          onChange={(typed) => send(() => name[1](typed.trim()))}
        />
      )}
      {fields.map(
        ([label, value, change]) =>
          value != null && (
            <TextField
              key={label}
              label={label}
              value={figure(value)}
              onChange={(typed) => send(() => change(parseNumber(typed)))}
            />
          ),
      )}
    </div>
  );
}

interface InspectorProps {
  client: Client;
  report: Report;
  /** Whether it is on the workbench, which has more fields. */
  isBuilding: boolean;
}

/** With messages off, a name may be a guest's words. */
export const showsNames = ({ room }: Client) => !!room && (room.host || room.messages);

export function BodyInspector({ body, look, ...props }: InspectorProps & { body: BodyMeasures; look: Look }) {
  const { client, report, isBuilding } = props;
  const { id, name, position, angle, velocity, spin } = body.state;
  const edit = (change: Omit<BodyEdit, "id">): Command => ({ type: "edit", id, ...change });
  const joints = client.frame ? propsOf(client.frame.props, "joint") : [];
  const isJoined = joints.some(([, { a, b }]) => a.body === id || b.body === id);
  // A transform adjusts the body's joints to fit. An edit is exact, even for a body that is moving.
  const moveTo = (to: Point): Command =>
    isJoined ? { type: "transform", bodies: [id], by: subtract(to, position) } : edit({ position: to });
  const turnTo = (to: number): Command =>
    isJoined ? { type: "transform", bodies: [id], turn: to - angle, about: position } : edit({ angle: to });
  const { shape, fixed = false } = look;
  const box = "box" in shape ? shape.box : [];
  const ifLoose = (value: number) => (fixed ? undefined : value);
  const fields: NumberField[] = [
    ["Mass, kg", body.mass, (mass) => edit({ mass })],
    ["x, m", position[0], (x) => moveTo([x, position[1]])],
    ["y, m", position[1], (y) => moveTo([position[0], y])],
    ["Velocity x, m/s", ifLoose(velocity[0]), (x) => edit({ velocity: [x, velocity[1]] })],
    ["Velocity y, m/s", ifLoose(velocity[1]), (y) => edit({ velocity: [velocity[0], y] })],
    ["Spin, rad/s", ifLoose(spin), (spin) => edit({ spin })],
    ["Restitution", body.restitution, (restitution) => edit({ restitution })],
    ["Friction", body.friction, (friction) => edit({ friction })],
    ["Static friction", body.static_friction, (static_friction) => edit({ static_friction })],
  ];
  const forBuilding: NumberField[] = [
    ["Angle, °", angle / DEGREE, (degrees) => turnTo(degrees * DEGREE)],
    ["Radius, m", "circle" in shape ? shape.circle : undefined, (circle) => edit({ shape: { circle } })],
    ["Width, m", box[0], (width) => edit({ shape: { box: [width, box[1]] } })],
    ["Height, m", box[1], (height) => edit({ shape: { box: [box[0], height] } })],
  ];
  return (
    <>
      <Fields
        {...props}
        name={isBuilding && showsNames(client) && [name ?? "", (name) => edit({ name })]}
        fields={isBuilding ? [...fields, ...forBuilding] : fields}
      />
      {isBuilding && (
        <div class="row">
          <Switch label="Fixed" value={fixed} onChange={(fixed) => sendEdit(client, edit({ fixed }), report)} />
          <Switch
            label="Attracts others"
            value={body.attracts}
            onChange={(attracts) => sendEdit(client, edit({ attracts }), report)}
          />
        </div>
      )}
    </>
  );
}

export function JointInspector({ measures, ...props }: InspectorProps & { measures: JointMeasures }) {
  const { id, joint, force } = measures;
  const edit = (change: Omit<JointEdit, "id">): Command => ({ type: "edit_joint", id, ...change });
  const motor = { speed: 0, strength: 0, ...joint.motor };
  const isLinear = joint.kind === "slider";
  const takesMotor = ["hinge", "wheel", "slider"].includes(joint.kind);
  const fields: NumberField[] = [
    ["Length, m", joint.length, (length) => edit({ length })],
    ["Stiffness, N/m", measures.stiffness, (stiffness) => edit({ stiffness })],
    ["Damping", joint.kind === "spring" ? (joint.damping ?? 0) : undefined, (damping) => edit({ damping })],
    ["Ratio", joint.ratio, (ratio) => edit({ ratio })],
    [
      `Speed, ${isLinear ? "m/s" : "rad/s"}`,
      joint.motor && (motor.speed ?? 0),
      (speed) => edit({ motor: { ...motor, speed } }),
    ],
    [
      `Motor, ${isLinear ? "N" : "N m"}`,
      takesMotor ? motor.strength : undefined,
      (strength) => edit({ motor: { ...motor, strength } }),
    ],
    ["Breaks at, N", joint.break_force ?? 0, (break_force) => edit({ break_force })],
  ];
  return (
    <>
      <Fields
        {...props}
        name={showsNames(props.client) && [joint.name ?? "", (name) => edit({ name })]}
        fields={fields}
      />
      <small>{`It carries ${figure(force)} N.${joint.break_force ? "" : " At 0, it never breaks."}`}</small>
    </>
  );
}
