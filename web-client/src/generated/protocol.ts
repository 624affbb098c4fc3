// Generated from the Rust types by protocol/tests/protocol/typescript.rs. Do not edit.

/**
 * Something that a trigger does.
 */
export type Action = { "add": {
/**
 * The counter's name.
 */
counter: string,
/**
 * How much; it may be negative.
 */
amount: number, } } | { "set": {
/**
 * The counter's name.
 */
counter: string,
/**
 * Its new value.
 */
value: number, } } | { "record": {
/**
 * The counter that keeps the record.
 */
counter: string,
/**
 * The counter that may have beaten it.
 */
of: string, } } | { "kick": number } | { "flash": number } | { "respawn": string } | { "remove": string } | { "spawn": {
/**
 * The body. It may have a tag but no name.
 */
body: Body,
/**
 * How far its heading varies to either side.
 */
spread?: number, } } | { "firework": [number, number] } | { "say": string } | { "label": {
/**
 * The label's name.
 */
name: string,
/**
 * Its new text, filled in as for `say`.
 */
text: string, } } | { "move": {
/**
 * Which, as for `respawn`.
 */
body: string,
/**
 * Where.
 */
to: [number, number],
/**
 * Their velocity there.
 */
velocity?: [number, number], } } | { "color": {
/**
 * Which, as for `respawn`.
 */
body: string,
/**
 * Their new colour.
 */
to: Color, } } | { "dash": number } | { "score": string } | { "win": string } | "kickoff" | "rebuild" | { "report": string };

/**
 * A point on a body or on the ground.
 */
export type Attachment = {
/**
 * The body; none for the ground.
 */
body?: BodyId | null,
/**
 * The point, in the body's own coordinates or the world's.
 */
at: [number, number], };

/**
 * A rigid body. Only `shape` and `position` are required.
 */
export type Body = {
/**
 * What joints, triggers and scripts call it. No two bodies share a name.
 */
name?: string | null,
/**
 * A word that many bodies may share, so that one trigger serves them all.
 */
tag?: string | null,
/**
 * Its outline.
 */
shape: Shape,
/**
 * Where the shape's origin is.
 */
position: [number, number],
/**
 * How far it is turned, anticlockwise.
 */
angle?: number,
/**
 * Metres a second.
 */
velocity?: [number, number],
/**
 * Radians a second, anticlockwise.
 */
spin?: number,
/**
 * Kilograms a square metre; 1 if neither this nor `mass` is given.
 */
density?: number | null,
/**
 * Kilograms, in place of `density`.
 */
mass?: number | null,
/**
 * Bounciness from 0 to 1. A pair uses the larger.
 */
restitution?: number,
/**
 * Grip. A pair uses the geometric mean.
 */
friction?: number,
/**
 * Grip at rest. Left out, it is `friction`. A pair uses the geometric mean.
 */
static_friction?: number | null,
/**
 * Whether its mass pulls on other bodies, by the world's `gravitation`.
 */
attracts?: boolean,
/**
 * Whether it never moves.
 */
fixed?: boolean,
/**
 * Whether things pass through it. It still sets off triggers.
 */
sensor?: boolean,
/**
 * The collision layer that it is on, from 0 to 31.
 */
layer?: number,
/**
 * The layers that it passes through.
 */
ignores?: Array<number>,
/**
 * How much of the world's gravity it feels.
 */
gravity_scale?: number,
/**
 * Air resistance: the rate, per second, at which its velocity decays towards the wind's.
 */
drag?: number,
/**
 * The rate, per second, at which its spin decays.
 */
spin_drag?: number,
/**
 * The speed that it loses each second, until it stops dead.
 */
deceleration?: number,
/**
 * Whether it keeps its angle whatever hits it.
 */
lock_rotation?: boolean,
/**
 * A steady force on its centre, in newtons.
 */
force?: [number, number],
/**
 * A steady torque, in newton metres.
 */
torque?: number,
/**
 * Scripted motions, which add up. A body with any follows them exactly and pushes what it meets.
 */
movers?: Array<Mover>,
/**
 * How long its movers have already run.
 */
clock?: number,
/**
 * How keys drive it.
 */
steer?: Steer | null,
/**
 * What the `action` key does to the loose bodies near it.
 */
kick?: Kick | null,
/**
 * Makes it a body that players aim and shoot, instead of dragging.
 */
pull?: Pull | null,
/**
 * The newton seconds of impact past which it shatters.
 */
break_impulse?: number | null,
/**
 * Whether players may drag and kick it.
 */
grab?: boolean,
/**
 * Whether its contacts are sent to scripts as events.
 */
report_contacts?: boolean,
/**
 * The region whose boundary it obeys, or `"world"`. Left out, it is the one that the body starts in.
 */
region?: string | null,
/**
 * Where a respawn puts it. Left out, it is where the body starts.
 */
start?: Start | null,
/**
 * Its colour. Left out, the viewer picks one.
 */
color?: Color | null,
/**
 * How brightly it shines, from 0 to 1.
 */
glow?: number,
/**
 * How many seconds of its path are drawn behind it.
 */
trail?: number,
/**
 * Text that follows it.
 */
label?: string | null, };

/**
 * Changes to a body. What is left out stays as it is.
 */
export type BodyEdit = {
/**
 * The body.
 */
id: BodyId,
/**
 * Its name. An empty one takes its name away.
 */
name?: string | null,
/**
 * Its outline.
 */
shape?: Shape | null,
/**
 * Where it is.
 */
position?: [number, number] | null,
/**
 * How far it is turned.
 */
angle?: number | null,
/**
 * Its velocity.
 */
velocity?: [number, number] | null,
/**
 * Its spin.
 */
spin?: number | null,
/**
 * Its mass.
 */
mass?: number | null,
/**
 * Its bounciness.
 */
restitution?: number | null,
/**
 * Its grip.
 */
friction?: number | null,
/**
 * Its grip at rest.
 */
static_friction?: number | null,
/**
 * Whether its mass pulls on other bodies.
 */
attracts?: boolean | null,
/**
 * Whether it never moves.
 */
fixed?: boolean | null,
/**
 * Its colour.
 */
color?: Color | null, };

/**
 * Names a body.
 */
export type BodyId = number;

/**
 * One body's motion and material.
 */
export type BodyMeasures = {
/**
 * Where it is and how it moves.
 */
state: BodyState,
/**
 * Kilograms.
 */
mass: number,
/**
 * Its bounciness.
 */
restitution: number,
/**
 * Its grip.
 */
friction: number,
/**
 * Its grip at rest.
 */
static_friction: number,
/**
 * Whether its mass pulls on other bodies.
 */
attracts: boolean,
/**
 * What gravity, contacts and joints did to it in the last step. Empty unless it is free.
 */
forces: Array<Force>, };

/**
 * Names a body: by its name, or by its place in `bodies`, counting from 0.
 */
export type BodyRef = number | string;

/**
 * One body's motion and energy.
 */
export type BodySample = {
/**
 * Where its shape's origin is.
 */
position: [number, number],
/**
 * How far it is turned, anticlockwise.
 */
angle: number,
/**
 * Metres a second.
 */
velocity: [number, number],
/**
 * Radians a second.
 */
spin: number,
/**
 * Kilograms.
 */
mass: number,
/**
 * Joules of travel and spin.
 */
kinetic: number,
/**
 * Joules of its height above the origin, of its attraction, and in the springs that hold it.
 */
potential: number, };

/**
 * Where a body is and how it moves, unquantised.
 */
export type BodyState = {
/**
 * The body.
 */
id: BodyId,
/**
 * Its name, if it has one.
 */
name?: string | null,
/**
 * Whose avatar it is, or whose figure it is part of.
 */
player?: PlayerId | null,
/**
 * Where its shape's origin is.
 */
position: [number, number],
/**
 * How far it is turned, anticlockwise.
 */
angle: number,
/**
 * Metres a second.
 */
velocity: [number, number],
/**
 * Radians a second.
 */
spin: number, };

/**
 * One bone, which is a rigid body.
 */
export type Bone = {
/**
 * What other bones and the clips call it.
 */
name: string,
/**
 * The bone that it hangs from. Exactly one, the root, has none.
 */
parent?: string | null,
/**
 * Where on the parent it starts: from 0, the parent's start, to 1, its end.
 */
at: number,
/**
 * From its start to its end.
 */
length: number,
/**
 * Half its thickness.
 */
radius: number,
/**
 * Whether it is a ball at its middle, such as a head, rather than a rod.
 */
round?: boolean,
/**
 * Its angle at rest: from its parent's direction, or for the root from the x axis.
 */
angle?: number,
/**
 * How far it can turn from rest while the figure is limp. Left out, it turns freely.
 */
limits?: [number, number] | null,
/**
 * How much darker than the player's colour it is, up to 1; or lighter, down to -1.
 */
shade?: number, };

/**
 * A computer player. It has an avatar and keys like anyone else's.
 */
export type Bot = {
/**
 * The name of the body that it plays.
 */
ball: string,
/**
 * Where it tries to send that body.
 */
target: [number, number], };

/**
 * What happens to a body at an edge.
 */
export type Boundary = "bounce" | "wrap" | "remove" | "respawn";

/**
 * What sets a trigger off.
 */
export type Cause = { "touch": {
/**
 * The name or tag of the body that is touched.
 */
body: string,
/**
 * The visitor's name or tag. Left out, any body will do.
 */
by?: string | null,
/**
 * The least newton seconds of impact that count.
 */
impulse?: number, } } | { "reach": {
/**
 * The counter's name.
 */
counter: string,
/**
 * The value.
 */
value: number, } } | { "every": number } | { "key": Key } | { "strike": string } | { "break": string } | { "rest": string } | { "match": Moment };

/**
 * The spatial index, as a quadtree whose root is a square with a corner at the origin.
 */
export type CellsProp = {
/**
 * The side of the root.
 */
side: number,
/**
 * A `1` for each square that is split and a `0` for each that is not, depth first. Quarters come in the order
 * bottom left, bottom right, top left, top right.
 */
splits: string,
/**
 * The pairs of bodies that the index tested on a tick, on average over the last second.
 */
pairs_tested: number,
/**
 * The pairs of bodies that there are.
 */
all_pairs: number, };

/**
 * One movement.
 */
export type Clip = {
/**
 * How long it takes.
 */
seconds: number,
/**
 * How fast it carries the figure forward.
 */
speed?: number,
/**
 * For each bone that it moves, angles from rest at even intervals. Between two, the bone takes the short way.
 */
keys?: { [key in string]: Array<number> }, };

/**
 * A figure's movements.
 */
export type Clips = {
/**
 * Standing still.
 */
idle: Clip,
/**
 * The slow gait.
 */
walk: Clip,
/**
 * The fast gait.
 */
run: Clip,
/**
 * Played once on leaving the ground, and held at its last key.
 */
jump: Clip, };

/**
 * A sheet of knots, or with one row of them a rope. It folds in depth, but bodies meet it as they see it.
 */
export type Cloth = {
/**
 * Where its top-left corner starts.
 */
position: [number, number],
/**
 * Its width and height when flat. A rope's height is its thickness.
 */
size: [number, number],
/**
 * How many knots it has across and down.
 */
knots: [number, number],
/**
 * How far it starts turned about that corner.
 */
angle?: number,
/**
 * The share of its width that starts gathered in pleats, so that it drapes between its pins.
 */
slack?: number,
/**
 * The knots that are held where they start.
 */
pins?: Array<Pin>,
/**
 * The mass of it all.
 */
mass: number,
/**
 * From 0, for elastic, to 1, for threads that barely stretch.
 */
stiffness: number,
/**
 * How quickly its motion through the air dies away, per second.
 */
damping: number,
/**
 * A thread breaks at this many times its length. Left out, only a cut breaks it.
 */
tear?: number | null,
/**
 * Seconds after the last break at which it sews itself together. Left out, it never does.
 */
mend?: number | null,
/**
 * Its colours.
 */
colors: Array<Color>,
/**
 * How they are laid out.
 */
pattern: Pattern,
/**
 * Its shape and motion now, which an exported scene holds. Left out, it starts flat and still.
 */
state?: ClothState | null, };

/**
 * A cloth, or with one row of knots a rope.
 */
export type ClothProp = {
/**
 * How many knots it has across and down.
 */
knots: [number, number],
/**
 * A rope's thickness.
 */
thickness: number,
/**
 * Its colours.
 */
colors: Array<Color>,
/**
 * How they are laid out.
 */
pattern: Pattern,
/**
 * The knots that pins hold.
 */
pinned: Array<number>, };

/**
 * A cloth at one moment. Knots are listed row by row, as x, y and depth.
 */
export type ClothState = {
/**
 * Where each knot is.
 */
positions: Array<[number, number, number]>,
/**
 * How each moves.
 */
velocities: Array<[number, number, number]>,
/**
 * The broken threads, each as the two knots that it joined.
 */
broken?: Array<[number, number]>, };

/**
 * An opaque colour. It is read from any CSS colour (`"#ff8800"`, `"gold"`) and always written as `"#rrggbb"`.
 */
export type Color = string;

/**
 * Something that a client asks of a room.
 */
export type Command = { "type": "grab",
/**
 * The point.
 */
at: [number, number],
/**
 * Which finger, when there are several.
 */
pointer?: number,
/**
 * The body as the player saw it, which may have moved on since.
 */
id?: BodyId | null, } | { "type": "drag",
/**
 * Where to.
 */
to: [number, number],
/**
 * Which finger.
 */
pointer?: number, } | { "type": "release",
/**
 * Which finger.
 */
pointer?: number,
/**
 * The speed of the flick. Left out, it is worked out from the drags.
 */
velocity?: [number, number] | null, } | { "type": "tap",
/**
 * The point.
 */
at: [number, number],
/**
 * The body as the player saw it.
 */
id?: BodyId | null, } | { "type": "point",
/**
 * Where the pointer is.
 */
at: [number, number], } | { "type": "keys",
/**
 * All that are held.
 */
down: Array<Key>, } | { "type": "name",
/**
 * The new name.
 */
name: string, } | { "type": "firework" } & Launch | { "type": "cancel_rockets" } | { "type": "push",
/**
 * The body.
 */
id: BodyId,
/**
 * Newton seconds.
 */
impulse: [number, number],
/**
 * Where it is struck. Left out, it is the centre of mass.
 */
at?: [number, number] | null, } | { "type": "weather",
/**
 * From 0 to 1.
 */
rain?: number | null,
/**
 * From 0 to 1.
 */
snow?: number | null, } | { "type": "spell",
/**
 * The rows of a bitmap, as in a scene file.
 */
rows: Array<string>, } | { "type": "team",
/**
 * The team's name, or null to watch.
 */
team: string | null,
/**
 * Who joins it, if not the sender. For the host.
 */
player?: PlayerId | null, } | { "type": "match",
/**
 * Which.
 */
do: MatchOrder, } | { "type": "act",
/**
 * The actions, in order.
 */
do: Array<Action>,
/**
 * The player whom they are about, as a trigger's player.
 */
player?: PlayerId | null, } | { "type": "pour",
/**
 * Where from.
 */
at: [number, number],
/**
 * How the water starts to move. Left out, it goes down.
 */
velocity?: [number, number] | null, } | { "type": "soak",
/**
 * The point.
 */
at: [number, number], } | { "type": "spawn",
/**
 * The body, as in a scene file.
 */
body: Body, } | { "type": "remove",
/**
 * The body.
 */
id: BodyId, } | { "type": "edit" } & BodyEdit | { "type": "pin",
/**
 * The point.
 */
at: [number, number], } | { "type": "rope",
/**
 * One end.
 */
from: [number, number],
/**
 * The other end.
 */
to: [number, number], } | { "type": "cut",
/**
 * Where the stroke starts.
 */
from: [number, number],
/**
 * Where it ends.
 */
to: [number, number], } | { "type": "join",
/**
 * The joints, as in a scene file, except that a number for `a` or `b` is a body's id.
 */
joints: Array<Joint>, } | { "type": "edit_joint" } & JointEdit | { "type": "transform" } & Transform | { "type": "duplicate",
/**
 * The bodies.
 */
bodies: Array<BodyId>,
/**
 * How far the copies are from them.
 */
by: [number, number], } | { "type": "delete" } & Selection | { "type": "redo" } | { "type": "undo" } | { "type": "tune" } & Tuning | { "type": "clear" } | { "type": "ping" } | { "type": "measure" } & Query | { "type": "host",
/**
 * The room's host key.
 */
key: string, } | { "type": "pause" } | { "type": "resume" } | { "type": "step" } | { "type": "rewind",
/**
 * How far. A negative number goes forward again.
 */
seconds: number, } | { "type": "speed",
/**
 * From 1/60 to 1, which is full speed.
 */
factor: number, } | { "type": "load",
/**
 * The scene's name.
 */
scene: string, } | { "type": "reset" } | { "type": "set_start" } | { "type": "restore",
/**
 * Its number.
 */
version: number, } | { "type": "keep" } | { "type": "settings" } & RoomSettings | { "type": "approve",
/**
 * Its number.
 */
submission: number, } | { "type": "refuse",
/**
 * Its number.
 */
submission: number, } | { "type": "kick",
/**
 * The guest.
 */
player: PlayerId, } | { "type": "readmit",
/**
 * The guest.
 */
player: PlayerId, };

/**
 * What must hold for a trigger to be set off. All that is given must.
 */
export type Condition = {
/**
 * The trigger's player is in this team.
 */
team?: string | null,
/**
 * The match is in this phase.
 */
phase?: Phase | null,
/**
 * Each of these counters has this value.
 */
equal?: { [key in string]: number },
/**
 * Each has this value or more.
 */
at_least?: { [key in string]: number },
/**
 * Each has this value or less.
 */
at_most?: { [key in string]: number }, };

/**
 * A whole number that the room shares.
 */
export type Counter = {
/**
 * What triggers call it, and its caption.
 */
name: string,
/**
 * Its value.
 */
value?: number,
/**
 * Whether it also lists how much each player has added to it since it was last set.
 */
by_player?: boolean,
/**
 * Where it is shown. Left out, it is hidden.
 */
position?: [number, number] | null,
/**
 * Its colour.
 */
color?: Color | null, };

/**
 * A number with a caption.
 */
export type CounterProp = {
/**
 * The caption.
 */
name: string,
/**
 * The number.
 */
value: number,
/**
 * Where its middle is.
 */
at: [number, number],
/**
 * The height of its digits, in metres.
 */
height: number,
/**
 * Its colour, if the scene chose one.
 */
color?: Color | null, };

/**
 * One rocket of a show. It has either `time` or `burst`.
 */
export type Cue = {
/**
 * Seconds from the start of the show to its launch.
 */
time?: number | null,
/**
 * Seconds from the start of the show to its burst.
 */
burst?: number | null,
/**
 * Where it bursts.
 */
at?: [number, number] | null,
/**
 * The pattern.
 */
shell?: Shell | null,
/**
 * The colour.
 */
color?: Color | null,
/**
 * A message to spell in sparks.
 */
text?: string | null,
/**
 * A picture to burst into.
 */
picture?: Picture | null, };

/**
 * The answer to a command that was carried out.
 */
export type Done = {
/**
 * The command's `seq`.
 */
seq?: number | null,
/**
 * The body that a `spawn` made.
 */
id?: BodyId | null, };

/**
 * A dot for each solid cell of a bitmap. They flee from pointers, blasts and bodies, and push nothing.
 */
export type Dots = {
/**
 * The rows from top to bottom. A space, `.` or `0` is empty, and any other character is a dot.
 */
rows: Array<string>,
/**
 * Where the middle of the picture is.
 */
position: [number, number],
/**
 * The width and height that the picture is scaled to fit within.
 */
size: [number, number],
/**
 * The colours that run across it from left to right.
 */
colors: Array<Color>,
/**
 * How many times a second a dot would swing about its home.
 */
frequency: number,
/**
 * How soon it stops swinging: 0 is never, and at 1 it does not overshoot.
 */
damping: number, };

/**
 * A picture made of dots. Its data is their positions, in the order of their homes from left to right.
 */
export type DotsProp = {
/**
 * A dot's radius.
 */
radius: number,
/**
 * The colours that run from the first dot to the last.
 */
colors: Array<Color>, };

/**
 * A rectangle in which water vanishes.
 */
export type Drain = {
/**
 * Its centre.
 */
position: [number, number],
/**
 * Its width and height.
 */
size: [number, number], };

/**
 * A source of particles. Anyone can drag it, and a tap stops or starts it.
 */
export type Emitter = {
/**
 * Where it is.
 */
position: [number, number],
/**
 * The caption under its handle.
 */
label?: string | null,
/**
 * Whether it is running.
 */
on: boolean,
/**
 * Seconds between bursts. Left out, it runs steadily.
 */
every?: number | null,
/**
 * For a steady emitter, the force in newtons of its first spray, which then splashes off what it hits. For one
 * that bursts, the speed that the blast gives to what is nearest.
 */
push?: number,
/**
 * What comes out, painted in this order.
 */
sprays: Array<Spray>, };

/**
 * A source of particles. The viewer works out each one from the prop's id and the time.
 */
export type EmitterProp = {
/**
 * The caption under its handle.
 */
label?: string | null,
/**
 * What comes out.
 */
sprays: Array<Spray>,
/**
 * Ticks between bursts, counted from the start of a run. Left out, it runs steadily.
 */
every?: number | null,
/**
 * The world's tick at the start of each run whose particles may still be alive, and at its end if it has one.
 */
runs: Array<[number, number | null]>,
/**
 * Whether its first spray splashes off what it hits.
 */
splashes: boolean, };

/**
 * The kind of a refusal, for programs.
 */
export type ErrorCode = "malformed" | "invalid" | "invalid_scene" | "socket_only" | "key_needed" | "wrong_key" | "forbidden" | "foreign_origin" | "foreign_host" | "locked" | "kicked" | "not_found" | "no_such_room" | "wrong_method" | "timed_out" | "taken" | "full" | "replaced" | "too_large" | "rate_limited" | "quota" | "internal" | "room_full" | "busy" | "restarting" | "unavailable" | "no_nats" | "interrupted" | "not_saved";

/**
 * Something that happened.
 */
export type Event = { "event": "joined",
/**
 * Who.
 */
player: PlayerId,
/**
 * Their name.
 */
name: string, } | { "event": "left",
/**
 * Who.
 */
player: PlayerId,
/**
 * Their name.
 */
name: string, } | { "event": "burst",
/**
 * Where.
 */
at: [number, number],
/**
 * Its pattern.
 */
shell: Shell, } | { "event": "removed",
/**
 * The body.
 */
id: BodyId,
/**
 * Its name, or else its tag.
 */
name?: string | null, } | { "event": "contact",
/**
 * The two bodies.
 */
ids: [BodyId, BodyId],
/**
 * Their names.
 */
names: [string | null, string | null],
/**
 * Whether they now touch.
 */
touching: boolean,
/**
 * The newton seconds of their impact; 0 when they part, and for a sensor.
 */
impulse: number,
/**
 * The player whose avatar one of them is, or who last touched one.
 */
player?: PlayerId | null,
/**
 * That player's team.
 */
team?: string | null, } | { "event": "struck",
/**
 * The body.
 */
id: BodyId,
/**
 * Its name, or else its tag.
 */
name?: string | null,
/**
 * The newton seconds that it was given.
 */
impulse: number,
/**
 * Who, unless it was a computer player.
 */
player?: PlayerId | null,
/**
 * That player's team.
 */
team?: string | null, } | { "event": "shattered",
/**
 * The body.
 */
id: BodyId,
/**
 * Its name, or else its tag.
 */
name?: string | null,
/**
 * The newton seconds of the impact.
 */
impulse: number,
/**
 * The player who last touched it, or what hit it.
 */
player?: PlayerId | null,
/**
 * That player's team.
 */
team?: string | null, } | { "event": "joint_broke",
/**
 * The body at each end, or null for the ground.
 */
ids: [BodyId | null, BodyId | null],
/**
 * Their names.
 */
names: [string | null, string | null],
/**
 * The load, in newtons.
 */
force: number, } | { "event": "team",
/**
 * Who.
 */
player: PlayerId,
/**
 * The team, or null.
 */
team: string | null, } | { "event": "match",
/**
 * Which.
 */
moment: Moment,
/**
 * The team that has scored or won. At a kick-off, it is the one that scored last.
 */
team?: string | null,
/**
 * For a point, the player of the trigger that gave it. That may be an opponent.
 */
player?: PlayerId | null, } | { "event": "reported",
/**
 * The action's text.
 */
name: string,
/**
 * The newton seconds of the touch, strike or impact that set it off, or else 0.
 */
impulse: number,
/**
 * The trigger's player.
 */
player?: PlayerId | null,
/**
 * That player's team.
 */
team?: string | null, } | { "event": "score",
/**
 * The counter's name.
 */
counter: string,
/**
 * Its new value.
 */
value: number,
/**
 * The player of the trigger that changed it.
 */
player?: PlayerId | null,
/**
 * That player's team.
 */
team?: string | null, } | { "event": "said",
/**
 * What it said.
 */
text: string, } | { "event": "submitted" } | { "event": "reviewed",
/**
 * Whether it was launched.
 */
approved: boolean, } | { "event": "missed",
/**
 * How many.
 */
count: number, };

/**
 * One of a figure's extras at one moment.
 */
export type ExtraState = {
/**
 * The place and motion of each bone's middle.
 */
bones: Array<Start>,
/**
 * Whether it faces left.
 */
left: boolean,
/**
 * How far through a stride it is, from 0 to 1.
 */
stride: number,
/**
 * How much of the idle, walk, run and jump clips shows, each from 0 to 1.
 */
blend: [number, number, number, number],
/**
 * It stands at 1, is getting up above 0, and below that lies limp.
 */
strength: number, };

/**
 * A jointed figure that each player gets a copy of. It is described facing right.
 */
export type Figure = {
/**
 * Where the start of the root bone appears.
 */
position: [number, number],
/**
 * How far to either side of that a figure may appear.
 */
spread?: number,
/**
 * How many more stroll about by themselves.
 */
extras?: number,
/**
 * The speed at which it leaves the ground when it jumps.
 */
jump_speed: number,
/**
 * The bones, painted in this order.
 */
bones: Array<Bone>,
/**
 * How they move.
 */
clips: Clips,
/**
 * Where the extras have got to, in an exported scene. Any that it leaves out appear at `position`.
 */
state?: Array<ExtraState>, };

/**
 * Copies of one body, scattered over a rectangle and clear of other bodies.
 */
export type Fill = {
/**
 * How many.
 */
count: number,
/**
 * The body to copy. Its position is the middle of the rectangle.
 */
body: Body,
/**
 * The rectangle's width and height.
 */
size: [number, number],
/**
 * The range of factors by which the shape is scaled. Small ones are the more common.
 */
scale?: [number, number] | null,
/**
 * The range of speeds, in any direction, added to the body's velocity.
 */
speed?: [number, number] | null,
/**
 * The range of spins.
 */
spin?: [number, number] | null,
/**
 * The range of densities.
 */
density?: [number, number] | null,
/**
 * The range of restitutions.
 */
restitution?: [number, number] | null,
/**
 * The colours to use.
 */
colors?: Array<Color>,
/**
 * How the colours are laid out.
 */
paint?: Paint, };

/**
 * A rocket and its burst. The viewer works out the trail and every spark from these and the time.
 */
export type FireworkProp = {
/**
 * Where the rocket starts.
 */
from: [number, number],
/**
 * Where it bursts.
 */
at: [number, number],
/**
 * The world's tick when it starts to climb; in the future, for a delayed one.
 */
launch_tick: number,
/**
 * The world's tick when it bursts. The prop stays for five seconds more.
 */
burst_tick: number,
/**
 * How far the sparks fly.
 */
radius: number,
/**
 * Seeds the sparks.
 */
seed: number,
/**
 * The pattern.
 */
shell: Shell,
/**
 * The colour that the sparks vary around.
 */
color: Color,
/**
 * The message that a text shell spells.
 */
text?: string | null,
/**
 * The stars of a picture shell.
 */
picture?: Picture | null,
/**
 * The name of whoever launched it.
 */
by?: string | null, };

/**
 * How rockets behave.
 */
export type Fireworks = {
/**
 * Whether tapping the sky launches one.
 */
tap: boolean,
/**
 * The mean seconds between rockets that launch by themselves while nobody else launches any.
 */
auto: number | null,
/**
 * The speed that a burst gives a body at its centre.
 */
push: number, };

/**
 * One force on a body.
 */
export type Force = {
/**
 * What exerts it.
 */
kind: ForceKind,
/**
 * Where it is drawn from, as an offset from the body's position.
 */
at: [number, number],
/**
 * Newtons.
 */
force: [number, number], };

/**
 * What exerts a force.
 */
export type ForceKind = "weight" | "attraction" | "contact" | "friction" | "tension" | "joint" | "hand";

/**
 * A room's match and counters.
 */
export type Game = {
/**
 * What the match is doing.
 */
phase: Phase,
/**
 * The seconds of play that are left, rounded up. It is null if there is no clock, and 0 in overtime.
 */
seconds_left: number | null,
/**
 * In a countdown, the seconds until play begins, rounded up.
 */
starts_in?: number | null,
/**
 * The team that has won. It is null until the match is over, and after a tie.
 */
winner: string | null,
/**
 * In the pause after a point, the team that scored it.
 */
scorer?: string | null,
/**
 * The teams, in the scene's order. A scene may have none.
 */
teams: Array<TeamState>,
/**
 * The value of each counter.
 */
counters: { [key in string]: number }, };

/**
 * What the host lets guests do.
 */
export type Guests = "watch" | "play" | "build";

/**
 * A player's pointer.
 */
export type HandProp = {
/**
 * Whose it is.
 */
player: PlayerId,
/**
 * Which of their pointers it is.
 */
pointer: number,
/**
 * What it holds.
 */
holding?: Attachment | null, };

/**
 * What a page needs to predict its own avatar.
 */
export type Handling = {
/**
 * As the body's.
 */
steer: Steer,
/**
 * As the body's.
 */
drag: number,
/**
 * As the body's.
 */
gravity_scale: number, };

/**
 * How the room is doing.
 */
export type Heartbeat = {
/**
 * How many are connected.
 */
viewers: number,
/**
 * How long a tick takes, in milliseconds.
 */
tick_ms: number,
/**
 * How many seconds the host can rewind.
 */
rewindable: number,
/**
 * How many seconds the host has rewound, and can still scrub forward.
 */
rewound: number,
/**
 * Whether a busy server has held the room back since the last heartbeat, to keep it to its share of the CPU.
 */
slowed?: boolean, };

/**
 * A joint. Points and directions are in world coordinates. Jointed bodies do not collide with each other, unless
 * the joint is a pulley.
 */
export type Joint = {
/**
 * What it allows.
 */
kind: JointKind,
/**
 * What the workbench calls it.
 */
name?: string | null,
/**
 * The first body. Left out, it is the ground.
 */
a?: BodyRef | null,
/**
 * The second body. Left out, it is the ground.
 */
b?: BodyRef | null,
/**
 * Where the bodies are joined; for one with a `length`, the end on `a`. Left out, it is a body's position.
 */
anchor?: [number, number] | null,
/**
 * For one with a `length`: the end on `b`. Left out, it is `b`'s position.
 */
anchor_b?: [number, number] | null,
/**
 * For a rod, rope, spring or pulley: its length. Left out, it is the length that it has at the start.
 */
length?: number | null,
/**
 * For a pulley: the two points that its rope runs over, from `a` to `b`.
 */
over?: [[number, number], [number, number]] | null,
/**
 * For a gear: the turns of `b` for each turn of `a`, the other way round. A negative one turns them alike.
 */
ratio?: number | null,
/**
 * For a slider or wheel: the direction of travel. Left out, it is up.
 */
axis?: [number, number] | null,
/**
 * How far `b` may turn (hinge) or travel (slider, wheel) each way from where it is.
 */
limits?: [number, number] | null,
/**
 * For a spring: newtons a metre.
 */
stiffness?: number | null,
/**
 * For a spring or wheel: bounces a second, whatever the masses.
 */
frequency?: number | null,
/**
 * For a spring or wheel: the damping ratio. 0 bounces for ever, and 1 does not overshoot.
 */
damping?: number | null,
/**
 * Drives a hinge, slider or wheel.
 */
motor?: Motor | null,
/**
 * The newtons past which it breaks.
 */
break_force?: number | null,
/**
 * Its colour.
 */
color?: Color | null, };

/**
 * Changes to a joint. What is left out stays as it is.
 */
export type JointEdit = {
/**
 * The joint.
 */
id: PropId,
/**
 * Its name. An empty one takes its name away.
 */
name?: string | null,
/**
 * Its length.
 */
length?: number | null,
/**
 * A spring's newtons a metre.
 */
stiffness?: number | null,
/**
 * Its damping ratio.
 */
damping?: number | null,
/**
 * A gear's ratio.
 */
ratio?: number | null,
/**
 * The newtons past which it breaks. At 0 it never does.
 */
break_force?: number | null,
/**
 * Its motor. One of no strength takes its motor away.
 */
motor?: Motor | null, };

/**
 * What a joint allows.
 */
export type JointKind = "hinge" | "rod" | "rope" | "spring" | "slider" | "weld" | "wheel" | "pulley" | "gear";

/**
 * One joint's figures.
 */
export type JointMeasures = {
/**
 * The joint.
 */
id: PropId,
/**
 * As a scene would describe it now, except that `a` and `b` are ids.
 */
joint: Joint,
/**
 * A spring's newtons a metre, even if it was given a frequency.
 */
stiffness?: number | null,
/**
 * The newtons that it bore in the last step, which is what its `break_force` limits.
 */
force: number, };

/**
 * A joint.
 */
export type JointProp = {
/**
 * What sort it is.
 */
kind: JointKind,
/**
 * One end.
 */
a: Attachment,
/**
 * The other end.
 */
b: Attachment,
/**
 * The two points that a pulley's rope runs over.
 */
over?: [[number, number], [number, number]] | null,
/**
 * The length of a rod, rope, spring or pulley; a rope sags when its ends are closer.
 */
length?: number,
/**
 * Its colour, if the scene chose one.
 */
color?: Color | null, };

/**
 * A control. The viewer maps keys to these by position: the arrows or WASD, and the space bar.
 */
export type Key = "left" | "right" | "up" | "down" | "action";

/**
 * What only a keyframe says.
 */
export type Keyframe = {
/**
 * The world's width and height, in metres.
 */
size: [number, number],
/**
 * Whether it leaves out the looks and props that a client which skipped a few snapshots still has.
 */
partial: boolean, };

/**
 * What the `action` key does to the loose bodies near a body.
 */
export type Kick = {
/**
 * The speed at which they leave, away from its centre.
 */
speed: number,
/**
 * How far beyond its edge they may be.
 */
reach: number, };

/**
 * Text at a fixed place.
 */
export type Label = {
/**
 * What the `label` action calls it.
 */
name?: string | null,
/**
 * What it says.
 */
text: string,
/**
 * Where its middle is.
 */
position: [number, number],
/**
 * Its size, as a multiple of the usual one.
 */
scale?: number,
/**
 * Its colour.
 */
color?: Color | null, };

/**
 * Text.
 */
export type LabelProp = {
/**
 * What it says.
 */
text: string,
/**
 * The body that it follows.
 */
body?: BodyId | null,
/**
 * Where its middle is: in the world, or as an offset from the body that does not turn with it.
 */
at: [number, number],
/**
 * The height of its letters, in metres.
 */
height: number,
/**
 * Its colour, if the scene chose one.
 */
color?: Color | null, };

/**
 * A rocket to launch.
 */
export type Launch = {
/**
 * Where it bursts. Left out, the room chooses.
 */
at?: [number, number] | null,
/**
 * The pattern. Left out, it is `picture` or `text` if there is one, and otherwise the room chooses.
 */
shell?: Shell | null,
/**
 * The colour. Left out, the room chooses.
 */
color?: Color | null,
/**
 * A message to spell in sparks.
 */
text?: string | null,
/**
 * A picture to burst into.
 */
picture?: Picture | null,
/**
 * Seconds to wait before it leaves the ground.
 */
delay?: number,
/**
 * In place of `delay`: the world's tick on which it leaves the ground, or now if that has passed.
 */
launch_tick?: number | null,
/**
 * In place of `delay`: the world's tick on which it bursts, or the next if that has passed.
 */
burst_tick?: number | null, };

/**
 * The bodies and joints that a scene began with.
 */
export type Layout = {
/**
 * As a scene's.
 */
bodies: Array<Body>,
/**
 * As a scene's.
 */
joints: Array<Joint>, };

/**
 * Water that fills a rectangle at the start. All of a room's mixes, so it has one spacing, density and colour.
 */
export type Liquid = {
/**
 * The rectangle's centre.
 */
position: [number, number],
/**
 * Its width and height. Fixed bodies in it stay dry inside.
 */
size: [number, number],
/**
 * Between particles, at rest. Left out, it is 0.1 in a room of 32 by 18, and in proportion in others.
 */
spacing?: number | null,
/**
 * Kilograms a square metre, as for bodies. Left out, it is 2, so an ordinary body floats half under.
 */
density?: number | null,
/**
 * Its colour.
 */
color?: Color | null,
/**
 * How it moves at the start.
 */
velocity?: [number, number],
/**
 * Whether players poured it, so that any of them may soak it up and `clear` removes it.
 */
poured?: boolean,
/**
 * Its particles now, which an exported scene holds. They take the rectangle's place.
 */
state?: LiquidState | null, };

/**
 * All of a room's water. Its data is where each droplet is.
 *
 * Its grid is three lists of bytes, end to end: each cell's level, row by row from the bottom; likewise the foam of
 * each square of four cells; and 1 for each droplet that is shown, or 0.
 */
export type LiquidProp = {
/**
 * The columns and rows of cells, which share the room equally.
 */
cells: [number, number],
/**
 * Its colour.
 */
color: Color,
/**
 * Where it comes in.
 */
taps?: Array<WaterTap>,
/**
 * Where it goes out.
 */
drains?: Array<Drain>, };

/**
 * A liquid's particles at one moment.
 */
export type LiquidState = {
/**
 * Where each is.
 */
positions: Array<[number, number]>,
/**
 * How each moves.
 */
velocities: Array<[number, number]>, };

/**
 * How one body is drawn. It is sent once, and again only when it changes.
 */
export type Look = {
/**
 * Its outline, at its present size.
 */
shape: Shape,
/**
 * Its colour. Without one, the viewer picks from its palette by the body's id.
 */
color?: Color | null,
/**
 * Whether it is scenery that never moves.
 */
fixed?: boolean,
/**
 * Whether a hand cannot take it, although it moves.
 */
untouchable?: boolean,
/**
 * Whether things pass through it, so that it is drawn see-through.
 */
sensor?: boolean,
/**
 * How brightly it shines, from 0 to 1.
 */
glow?: number,
/**
 * How many seconds of its path are drawn behind it.
 */
trail?: number,
/**
 * Whether its engine is firing, so that a flame points along its negative x axis.
 */
flame?: boolean,
/**
 * The collision layer that it is on.
 */
layer?: number,
/**
 * A bit for each layer that it passes through.
 */
ignores?: number,
/**
 * How it is shot, if players aim it.
 */
pull?: Pull | null, };

/**
 * How the teams' matches run. One ends at whichever limit comes first.
 */
export type Match = {
/**
 * The seconds of play.
 */
seconds?: number | null,
/**
 * The points that win.
 */
score?: number | null,
/**
 * Whether a match that is level when its time is up goes on to the next point. If not, it is a tie.
 */
overtime?: boolean,
/**
 * The seconds between a point and the next kick-off; 1.5 if left out.
 */
pause?: number | null,
/**
 * How far the match has got, as in an export.
 */
state?: MatchState | null, };

/**
 * What to do with the match.
 */
export type MatchOrder = "start" | "stop" | "rematch";

/**
 * How far a match has got.
 */
export type MatchState = {
/**
 * What is going on.
 */
phase?: Phase,
/**
 * The seconds until a countdown, or the pause after a point, ends.
 */
wait?: number,
/**
 * The seconds that have been played.
 */
played?: number,
/**
 * The team that scored last; or once the match is over, the winner.
 */
team?: string | null, };

/**
 * The room's totals, and one body's figures.
 */
export type Measures = {
/**
 * The totals. In a room of many thousands of bodies they may be a few ticks old.
 */
totals: Totals,
/**
 * The body that was asked for, if it exists.
 */
body?: BodyMeasures | null,
/**
 * The joint that was asked for, if it exists.
 */
joint?: JointMeasures | null,
/**
 * The samples that were asked for, or the latest of them.
 */
samples?: Samples | null, };

/**
 * A turning point of a match.
 */
export type Moment = "start" | "kickoff" | "score" | "end";

/**
 * Drives `b` relative to `a`.
 */
export type Motor = {
/**
 * Radians or metres a second. Left out, the joint runs free unless one of `keys` is held.
 */
speed?: number | null,
/**
 * The most torque or force that it can give.
 */
strength: number,
/**
 * The speed while anyone holds each key, such as `{ left = 20, right = -20 }`.
 */
keys?: { [key in Key]?: number }, };

/**
 * One scripted motion.
 */
export type Mover = { "turn": number } | { "orbit": {
/**
 * Half the width and half the height of the path. Negate one to go clockwise.
 */
radii: [number, number],
/**
 * Seconds a lap.
 */
period: number,
/**
 * The share of a lap already done at the start.
 */
phase?: number, } } | { "sway": {
/**
 * The farthest that it gets from the middle.
 */
by: [number, number],
/**
 * Seconds for there and back.
 */
period: number,
/**
 * The share of a period already done at the start.
 */
phase?: number, } } | { "pulse": {
/**
 * The share of its size that it gains and loses, below 1.
 */
by: number,
/**
 * Seconds a beat.
 */
period: number, } } | { "glide": {
/**
 * Its speed at the start.
 */
speed?: number,
/**
 * The speed that it gains each second.
 */
acceleration?: number,
/**
 * Its heading.
 */
angle?: number, } } | { "aim": number } | { "chase": number } | { "press": {
/**
 * The key.
 */
key: Key,
/**
 * How far it turns.
 */
turn?: number,
/**
 * How far it slides.
 */
slide?: [number, number],
/**
 * Seconds to get there.
 */
time: number,
/**
 * Seconds to get back.
 */
back: number, } };

/**
 * Where respawned bodies appear, and how they are thrown.
 */
export type Nozzle = {
/**
 * Where they appear.
 */
position: [number, number],
/**
 * The range of their speeds.
 */
speed?: [number, number],
/**
 * Their heading, anticlockwise from the x axis.
 */
angle?: number,
/**
 * How far the heading varies to either side.
 */
spread?: number, };

/**
 * The engine's workings, drawn over the room.
 */
export type Overlays = {
/**
 * Lights the bodies that overlap or lie under a pointer, and marks each overlap's point and normal.
 */
touches?: boolean,
/**
 * Marks the point and normal of each contact that the solver holds.
 */
contacts?: boolean,
/**
 * Draws the spatial index, and counts the pairs that it tests.
 */
cells?: boolean,
/**
 * Draws an arrow on each moving body.
 */
velocities?: boolean,
/**
 * Draws the last two seconds of each moving body's path.
 */
trails?: boolean,
/**
 * Lights the bodies in a square of this side round each pointer.
 */
range?: number | null, };

/**
 * A hand that only its own player is sent: its prop's id, its prop and its position.
 */
export type OwnHand = [PropId, HandProp, [number, number]];

/**
 * How a fill's colours are laid out.
 */
export type Paint = "random" | "across" | "upward" | "size";

/**
 * One shape of a compound.
 */
export type Part = {
/**
 * Any shape but another compound or a bitmap.
 */
shape: Shape,
/**
 * Where it lies in the body.
 */
position?: [number, number],
/**
 * How it is turned in the body.
 */
angle?: number, };

/**
 * How a cloth's colours are laid out.
 */
export type Pattern = "blend" | "stripes" | "bands" | "checks";

/**
 * What a match is doing.
 */
export type Phase = "waiting" | "countdown" | "playing" | "scored" | "over" | "stopped";

/**
 * A grid of stars, top row first. Each star is three hexadecimal digits, for red, green and blue, and `000` is none:
 * `["f00000", "0f000f"]` is a red star above a green one and a blue one.
 */
export type Picture = Array<string>;

/**
 * A knot, or a block of knots, that is held.
 */
export type Pin = {
/**
 * The knot's column and row, counted from 0 at the top left.
 */
knot: [number, number],
/**
 * The opposite corner of the block.
 */
to?: [number, number] | null,
/**
 * The name of a body that carries it. Left out, it stays where it is.
 */
body?: string | null, };

/**
 * Names someone who is connected to a room.
 */
export type PlayerId = number;

/**
 * Someone in the room. In a crowd, only the first to come and those who play are listed.
 */
export type PlayerProp = {
/**
 * Who it is.
 */
id: PlayerId,
/**
 * Their name, as typed.
 */
name: string,
/**
 * The colour of their cursor and avatar.
 */
color: Color,
/**
 * The body that they steer.
 */
avatar?: BodyId | null,
/**
 * Whether their connection has gone, and their avatar is waiting for them.
 */
away?: boolean,
/**
 * How that body answers their keys.
 */
handling?: Handling | null, };

/**
 * Where a visitor is.
 */
export type Presence = "here" | "away" | "removed";

/**
 * Something that is seen but is not a body.
 */
export type Prop = { "type": "stage" } & SceneProp | { "type": "player" } & PlayerProp | { "type": "hand" } & HandProp | { "type": "firework" } & FireworkProp | { "type": "joint" } & JointProp | { "type": "region" } & Region | { "type": "label" } & LabelProp | { "type": "counter" } & CounterProp | { "type": "contacts" } | { "type": "velocities" } | { "type": "cells" } & CellsProp | { "type": "emitter" } & EmitterProp | { "type": "weather" } & WeatherProp | { "type": "dots" } & DotsProp | { "type": "cloth" } & ClothProp | { "type": "liquid" } & LiquidProp;

/**
 * Names a prop: something that is seen but is not a body.
 */
export type PropId = number;

/**
 * How a body is shot: a player pulls back from it and lets go, and it leaves the other way.
 */
export type Pull = {
/**
 * Its speed after a full pull. A shorter pull gives less, in proportion.
 */
speed: number,
/**
 * The length of a full pull.
 */
length: number, };

/**
 * What a `measure` asks for, besides the room's totals.
 */
export type Query = {
/**
 * A body whose own figures are wanted.
 */
id?: BodyId | null,
/**
 * A joint whose own figures are wanted.
 */
joint?: PropId | null,
/**
 * A tick of the world. The samples after it are wanted, and the room takes more for the next two seconds.
 */
after?: number | null, };

/**
 * Why a command, or the connection, was refused.
 */
export type Refused = {
/**
 * The kind of refusal, for programs.
 */
code: ErrorCode,
/**
 * The cause, for people.
 */
message: string,
/**
 * The command's `seq`.
 */
seq?: number | null,
/**
 * The seconds until a quota allows it again.
 */
retry_after?: number | null, };

/**
 * A rectangle with its own boundary rule, which applies to the bodies that start inside it.
 */
export type Region = {
/**
 * What a body's `region` calls it.
 */
name: string,
/**
 * The bottom-left corner.
 */
min: [number, number],
/**
 * The top-right corner.
 */
max: [number, number],
/**
 * What happens to a body at its edge.
 */
boundary: Boundary,
/**
 * As the world's `bounce`.
 */
bounce?: number | null,
/**
 * As the world's `nozzle`.
 */
nozzle?: Nozzle | null, };

/**
 * A command, and the number that its answer echoes.
 */
export type Request = {
/**
 * Any number that the client likes.
 */
seq?: number | null, } & ({ "type": "grab",
/**
 * The point.
 */
at: [number, number],
/**
 * Which finger, when there are several.
 */
pointer?: number,
/**
 * The body as the player saw it, which may have moved on since.
 */
id?: BodyId | null, } | { "type": "drag",
/**
 * Where to.
 */
to: [number, number],
/**
 * Which finger.
 */
pointer?: number, } | { "type": "release",
/**
 * Which finger.
 */
pointer?: number,
/**
 * The speed of the flick. Left out, it is worked out from the drags.
 */
velocity?: [number, number] | null, } | { "type": "tap",
/**
 * The point.
 */
at: [number, number],
/**
 * The body as the player saw it.
 */
id?: BodyId | null, } | { "type": "point",
/**
 * Where the pointer is.
 */
at: [number, number], } | { "type": "keys",
/**
 * All that are held.
 */
down: Array<Key>, } | { "type": "name",
/**
 * The new name.
 */
name: string, } | { "type": "firework" } & Launch | { "type": "cancel_rockets" } | { "type": "push",
/**
 * The body.
 */
id: BodyId,
/**
 * Newton seconds.
 */
impulse: [number, number],
/**
 * Where it is struck. Left out, it is the centre of mass.
 */
at?: [number, number] | null, } | { "type": "weather",
/**
 * From 0 to 1.
 */
rain?: number | null,
/**
 * From 0 to 1.
 */
snow?: number | null, } | { "type": "spell",
/**
 * The rows of a bitmap, as in a scene file.
 */
rows: Array<string>, } | { "type": "team",
/**
 * The team's name, or null to watch.
 */
team: string | null,
/**
 * Who joins it, if not the sender. For the host.
 */
player?: PlayerId | null, } | { "type": "match",
/**
 * Which.
 */
do: MatchOrder, } | { "type": "act",
/**
 * The actions, in order.
 */
do: Array<Action>,
/**
 * The player whom they are about, as a trigger's player.
 */
player?: PlayerId | null, } | { "type": "pour",
/**
 * Where from.
 */
at: [number, number],
/**
 * How the water starts to move. Left out, it goes down.
 */
velocity?: [number, number] | null, } | { "type": "soak",
/**
 * The point.
 */
at: [number, number], } | { "type": "spawn",
/**
 * The body, as in a scene file.
 */
body: Body, } | { "type": "remove",
/**
 * The body.
 */
id: BodyId, } | { "type": "edit" } & BodyEdit | { "type": "pin",
/**
 * The point.
 */
at: [number, number], } | { "type": "rope",
/**
 * One end.
 */
from: [number, number],
/**
 * The other end.
 */
to: [number, number], } | { "type": "cut",
/**
 * Where the stroke starts.
 */
from: [number, number],
/**
 * Where it ends.
 */
to: [number, number], } | { "type": "join",
/**
 * The joints, as in a scene file, except that a number for `a` or `b` is a body's id.
 */
joints: Array<Joint>, } | { "type": "edit_joint" } & JointEdit | { "type": "transform" } & Transform | { "type": "duplicate",
/**
 * The bodies.
 */
bodies: Array<BodyId>,
/**
 * How far the copies are from them.
 */
by: [number, number], } | { "type": "delete" } & Selection | { "type": "redo" } | { "type": "undo" } | { "type": "tune" } & Tuning | { "type": "clear" } | { "type": "ping" } | { "type": "measure" } & Query | { "type": "host",
/**
 * The room's host key.
 */
key: string, } | { "type": "pause" } | { "type": "resume" } | { "type": "step" } | { "type": "rewind",
/**
 * How far. A negative number goes forward again.
 */
seconds: number, } | { "type": "speed",
/**
 * From 1/60 to 1, which is full speed.
 */
factor: number, } | { "type": "load",
/**
 * The scene's name.
 */
scene: string, } | { "type": "reset" } | { "type": "set_start" } | { "type": "restore",
/**
 * Its number.
 */
version: number, } | { "type": "keep" } | { "type": "settings" } & RoomSettings | { "type": "approve",
/**
 * Its number.
 */
submission: number, } | { "type": "refuse",
/**
 * Its number.
 */
submission: number, } | { "type": "kick",
/**
 * The guest.
 */
player: PlayerId, } | { "type": "readmit",
/**
 * The guest.
 */
player: PlayerId, });

/**
 * Changes to a room's settings. What is left out stays as it is.
 */
export type RoomSettings = {
/**
 * Whether they watch, play or build.
 */
guests?: Guests | null,
/**
 * Whether newcomers are turned away.
 */
locked?: boolean | null,
/**
 * Whether their words are shown: names, firework messages, labels, bitmaps and words of dots.
 */
messages?: boolean | null,
/**
 * Whether their fireworks' words and pictures wait for the host's approval. Turning it on turns `messages` off,
 * and setting `messages` alone turns it off.
 */
approval?: boolean | null,
/**
 * What the room is called, in place of its scene's title. Empty, it is the scene's again.
 */
title?: string | null, };

/**
 * How a room is set.
 */
export type RoomStatus = {
/**
 * The world's width and height.
 */
size: [number, number],
/**
 * The keys that do something here, for a controller that takes no snapshots.
 */
controls?: Array<Key>,
/**
 * Whether time stands still.
 */
paused: boolean,
/**
 * How fast time passes otherwise. 1 is full speed.
 */
speed: number,
/**
 * What guests may do.
 */
guests: Guests,
/**
 * Whether newcomers are turned away.
 */
locked: boolean,
/**
 * Whether guests' words are shown.
 */
messages: boolean,
/**
 * Whether, with `messages` off, guests' fireworks may carry words and pictures once the host approves them.
 */
approval?: boolean,
/**
 * For the host: how many are waiting for that.
 */
waiting?: number,
/**
 * For the host: the one that has waited longest.
 */
submission?: Submission | null,
/**
 * Whether this socket is the host's.
 */
host: boolean,
/**
 * What the host has called the room, in place of its scene's title.
 */
title?: string | null,
/**
 * For the host, the room's newest version.
 */
version?: Version | null, };

/**
 * The room and one of its bodies, just after a step.
 */
export type Sample = {
/**
 * The room's totals, with the tick.
 */
totals: Totals,
/**
 * The body that was asked for, if it existed then.
 */
body?: BodySample | null, };

/**
 * All the samples of a stretch of the world's time. There is one for each tick, or fewer in a room that weighs as
 * much as 5,000 bodies.
 */
export type Samples = {
/**
 * It changes when the room starts over, or plays on after a rewind. Samples of another branch are out of date.
 */
branch: number,
/**
 * The tick before the stretch.
 */
after: number,
/**
 * Its last tick, which is the present.
 */
until: number,
/**
 * Oldest first.
 */
samples: Array<Sample>, };

/**
 * A room's content.
 */
export type Scene = {
/**
 * The name shown in the viewer and the gallery.
 */
title?: string,
/**
 * One line that tells a newcomer what to do.
 */
hint?: string,
/**
 * The room's size and its laws.
 */
world: WorldSettings,
/**
 * Rigid bodies.
 */
bodies?: Array<Body>,
/**
 * Crowds of bodies, made when the scene loads. They come after `bodies`.
 */
fills?: Array<Fill>,
/**
 * Joints between bodies, or between a body and the ground.
 */
joints?: Array<Joint>,
/**
 * Rectangles with a boundary rule of their own.
 */
regions?: Array<Region>,
/**
 * A body that each player gets a copy of, and that answers to that player's keys alone.
 */
avatar?: Body | null,
/**
 * The sides that players are divided into. Only their players get an avatar.
 */
teams?: Array<Team>,
/**
 * How the teams' matches run. Left out, one never ends by itself.
 */
match?: Match | null,
/**
 * A jointed figure that each player gets a copy of.
 */
figure?: Figure | null,
/**
 * Sheets of cloth, and ropes.
 */
cloths?: Array<Cloth>,
/**
 * Pictures made of dots.
 */
dots?: Array<Dots>,
/**
 * Sources of flames, smoke and spray.
 */
emitters?: Array<Emitter>,
/**
 * Water.
 */
liquids?: Array<Liquid>,
/**
 * Sources of water.
 */
taps?: Array<WaterTap>,
/**
 * Places where water vanishes.
 */
drains?: Array<Drain>,
/**
 * Gusts, rain and snow.
 */
weather?: Weather | null,
/**
 * Text in the room.
 */
labels?: Array<Label>,
/**
 * Shared numbers, such as a score.
 */
counters?: Array<Counter>,
/**
 * Rules of the form "when this happens, do that".
 */
triggers?: Array<Trigger>,
/**
 * Names and tags that triggers use although no body has them yet, or any longer. Others are taken for typos.
 */
absent?: Array<string>,
/**
 * What the `rebuild` action brings back, as in an export. Left out, it is this scene's bodies and joints.
 */
layout?: Layout | null,
/**
 * How rockets behave.
 */
fireworks?: Fireworks,
/**
 * The engine's workings, drawn over the room.
 */
overlays?: Overlays, };

/**
 * The room as a whole.
 */
export type SceneProp = {
/**
 * Width and height.
 */
size: [number, number],
/**
 * The scene's title.
 */
title: string,
/**
 * One line that tells a newcomer what to do.
 */
hint: string,
/**
 * The backdrop.
 */
theme: Theme,
/**
 * What happens at the edges.
 */
boundary: Boundary,
/**
 * The acceleration of a falling body.
 */
gravity: [number, number],
/**
 * The constant `G`, for bodies that attract.
 */
gravitation?: number,
/**
 * The air's velocity.
 */
wind: [number, number],
/**
 * The keys that do something here, for on-screen controls.
 */
controls: Array<Key>,
/**
 * The overlays that are on.
 */
overlays: Overlays,
/**
 * Whether some part of the room is too crowded to be simulated in full, and so is less accurate.
 */
overloaded?: boolean, };

/**
 * Some bodies and joints. Those that are gone are passed over.
 */
export type Selection = {
/**
 * The bodies.
 */
bodies?: Array<BodyId>,
/**
 * The joints.
 */
joints?: Array<PropId>, };

/**
 * A message from the server.
 */
export type ServerMessage = { "type": "welcome" } & Welcome | { "type": "room" } & RoomStatus | { "type": "game" } & Game | { "type": "snapshot" } & Snapshot | { "type": "state" } & State | { "type": "ok" } & Done | { "type": "error" } & Refused | { "type": "event" } & Event | { "type": "heartbeat" } & Heartbeat | { "type": "measures" } & Measures;

/**
 * The outline of a body.
 */
export type Shape = { "circle": number } | { "box": [number, number] } | { "polygon": Array<[number, number]> } | { "segment": {
/**
 * One end.
 */
from: [number, number],
/**
 * The other end.
 */
to: [number, number],
/**
 * Half the thickness.
 */
radius?: number, } } | { "chain": {
/**
 * The points that it runs through.
 */
points: Array<[number, number]>,
/**
 * Whether the last point joins the first.
 */
closed?: boolean,
/**
 * Half the thickness.
 */
radius?: number, } } | { "compound": Array<Part> } | { "bitmap": {
/**
 * The rows from top to bottom. A space, `.` or `0` is empty, and any other character is solid.
 */
rows: Array<string>,
/**
 * The side of one cell.
 */
cell: number, } };

/**
 * The pattern of a burst.
 */
export type Shell = "peony" | "chrysanthemum" | "willow" | "palm" | "ring" | "crossette" | "crackle" | "strobe" | "horsetail" | "comet" | "heart" | "text" | "picture";

/**
 * What a show file holds.
 */
export type Show = {
/**
 * The sky that the cues' positions refer to. They are scaled from it to the room's.
 */
size?: [number, number] | null,
/**
 * The rockets, in any order.
 */
cues: Array<Cue>, };

/**
 * One message of the compact stream. It means nothing without a [`Decoder`].
 */
export type Snapshot = {
/**
 * The room's tick, which never goes back.
 */
tick: number,
/**
 * The world's own tick. Left out when it has advanced as far as `tick` has.
 */
world_tick?: number | null,
/**
 * Present when this snapshot does not build on the one just before it.
 */
keyframe?: Keyframe | null,
/**
 * The distinct looks that `bits` refers to by index.
 */
looks?: Array<Look>,
/**
 * Props that are new or changed, and, as nil, those that are gone.
 */
props?: Array<[PropId, Prop | null]>,
/**
 * The `seq` of each player's latest command, if it was applied since the last snapshot. In a crowd, only the
 * reader's own.
 */
applied?: Array<[PlayerId, number]>,
/**
 * In a crowd, those of the reader's own hands that are not among the props. They hold for this snapshot only.
 */
hands?: Array<OwnHand>,
/**
 * The grids that have changed. A keyframe has them all.
 */
grids?: Array<[PropId, Uint8Array]>,
/**
 * Bodies and points.
 */
bits: Uint8Array, };

/**
 * One kind of particle. Each particle takes its own value from every range.
 */
export type Spray = {
/**
 * Particles a second, or in each burst.
 */
rate: number,
/**
 * Seconds that a particle lasts.
 */
life: [number, number],
/**
 * Its radius at birth.
 */
radius: [number, number],
/**
 * The colours that it passes through in its life.
 */
colors: Array<Color>,
/**
 * Its speed at birth.
 */
speed: [number, number],
/**
 * Its heading, anticlockwise from the x axis. Left out, it is up.
 */
angle: number,
/**
 * How far the heading varies to either side.
 */
spread: number,
/**
 * The width of the mouth that it leaves by.
 */
width: number,
/**
 * Its least and greatest acceleration, besides gravity.
 */
acceleration: [[number, number], [number, number]],
/**
 * How much of the room's gravity it feels.
 */
gravity_scale: number,
/**
 * How quickly it takes on the wind's velocity, per second.
 */
drag: number,
/**
 * How fast eddies carry it from side to side.
 */
swirl: number,
/**
 * Its opacity at birth.
 */
opacity: number,
/**
 * The share of its opacity that it loses in its life.
 */
fade: [number, number],
/**
 * The share of its radius that it loses in its life. A negative share makes it grow.
 */
shrink: [number, number],
/**
 * Whether it shines, adding its light to what is behind it.
 */
glow: boolean, };

/**
 * The place and motion that a body is given, as when it respawns.
 */
export type Start = {
/**
 * As the body's.
 */
position: [number, number],
/**
 * As the body's.
 */
angle?: number,
/**
 * As the body's.
 */
velocity?: [number, number],
/**
 * As the body's.
 */
spin?: number, };

/**
 * Every body's exact state at one tick.
 */
export type State = {
/**
 * The room's tick, which never goes back.
 */
tick: number,
/**
 * The bodies, in ascending order of id.
 */
bodies: Array<BodyState>, };

/**
 * How keys drive a free body.
 */
export type Steer = { "ball": number } | { "ship": {
/**
 * The engine's acceleration.
 */
thrust: number,
/**
 * Radians a second.
 */
turn: number,
/**
 * The brake's deceleration.
 */
brake?: number, } } | { "run": {
/**
 * Its top speed.
 */
speed: number,
/**
 * The speed at which it leaves the ground.
 */
jump?: number, } };

/**
 * A guest's rocket, whose words or picture wait for the host's approval.
 */
export type Submission = {
/**
 * What `approve` and `refuse` call it.
 */
submission: number,
/**
 * The person who sent it.
 */
player: PlayerId,
/**
 * The name that they gave, which other guests do not see.
 */
name: string,
/**
 * The rocket.
 */
launch: Launch, };

/**
 * One side of a match.
 */
export type Team = {
/**
 * What triggers and the scoreboard call it.
 */
name: string,
/**
 * The colour of its players and their avatars.
 */
color: Color,
/**
 * Where its avatars stand at a kick-off, in turn. Left out, it is the avatar's own position.
 */
spawn?: Array<[number, number]>,
/**
 * The most players that it takes.
 */
size?: number | null,
/**
 * A computer player, who stands in while the team has nobody and another team has someone.
 */
bot?: Bot | null,
/**
 * Its points so far.
 */
score?: number, };

/**
 * One player of a team.
 */
export type TeamPlayer = {
/**
 * Who it is.
 */
player: PlayerId,
/**
 * Their name.
 */
name: string,
/**
 * Their avatar, if they have one.
 */
body: BodyId | null, };

/**
 * One team as it is now.
 */
export type TeamState = {
/**
 * Its name.
 */
name: string,
/**
 * Its colour.
 */
color: Color,
/**
 * Its points.
 */
score: number,
/**
 * Those of its players who are in the room.
 */
players: Array<TeamPlayer>,
/**
 * The avatar of the computer player who stands in for it.
 */
bot?: BodyId | null, };

/**
 * A backdrop.
 */
export type Theme = "dusk" | "night" | "space" | "slate";

/**
 * Sums over the bodies that forces move.
 */
export type Totals = {
/**
 * The world's tick when they were taken.
 */
tick: number,
/**
 * Joules of travel and spin.
 */
kinetic: number,
/**
 * Joules in springs, of attraction, and of height above the origin.
 */
potential: number,
/**
 * Kilogram metres a second.
 */
momentum: [number, number], };

/**
 * Resizes and turns some bodies and joints about a point, and then moves them.
 */
export type Transform = {
/**
 * The bodies. Their joints adjust to fit, except that a spring stretches.
 */
bodies?: Array<BodyId>,
/**
 * The joints whose points on the ground go along too.
 */
joints?: Array<PropId>,
/**
 * How far they move.
 */
by?: [number, number],
/**
 * How far they turn, anticlockwise.
 */
turn?: number,
/**
 * How many times larger they become.
 */
scale?: number,
/**
 * The point that turning and resizing leave where it is.
 */
about?: [number, number],
/**
 * Any number. If the sender's last edit had the same one, this replaces it, so that a whole drag is one edit.
 */
gesture?: number | null, };

/**
 * A rule: when something happens, do these things in order. The player who made it happen, if any, is *its player*.
 */
export type Trigger = {
/**
 * What sets it off.
 */
when: Cause,
/**
 * What must hold for that to count.
 */
if?: Condition | null,
/**
 * What it does.
 */
do: Array<Action>,
/**
 * The seconds for which the same player cannot set it off again.
 */
cooldown?: number | null,
/**
 * The seconds that it waits before it acts. Nothing sets it off meanwhile, and it then has no player.
 */
delay?: number | null,
/**
 * The seconds of that wait which are left, as in an export.
 */
due?: number | null, };

/**
 * Changes to the room. What is left out stays as it is.
 */
export type Tuning = {
/**
 * The acceleration of a falling body.
 */
gravity?: [number, number] | null,
/**
 * The constant `G`, for bodies that attract.
 */
gravitation?: number | null,
/**
 * The air's velocity.
 */
wind?: [number, number] | null,
/**
 * The overlays to show.
 */
overlays?: Overlays | null, };

/**
 * An earlier state of a room, which `restore` brings back.
 */
export type Version = {
/**
 * Its number. A later version has a higher one.
 */
version: number,
/**
 * When it was kept, in seconds since 1970 began in UTC.
 */
time: number,
/**
 * What came next.
 */
reason: VersionReason,
/**
 * How many bodies it has.
 */
bodies: number, };

/**
 * Why a version was kept.
 */
export type VersionReason = "reset" | "clear" | "load" | "upload" | "restore" | "keep";

/**
 * A player, as the host's list of people shows them.
 */
export type Visitor = {
/**
 * What `kick` and `readmit` call them.
 */
player: PlayerId,
/**
 * The name that others see.
 */
name: string,
/**
 * Where they are.
 */
presence: Presence,
/**
 * Whether they are a host, who cannot be removed.
 */
host: boolean, };

/**
 * A source of water. Any player can turn it on and off.
 */
export type WaterTap = {
/**
 * The middle of its mouth.
 */
position: [number, number],
/**
 * The width of its stream.
 */
width: number,
/**
 * The velocity with which the water leaves it.
 */
velocity: [number, number],
/**
 * Whether it runs.
 */
on?: boolean, };

/**
 * What the sky is doing. Rain and snow push nothing.
 */
export type Weather = {
/**
 * How far the world's `wind` rises and falls, as a share of itself.
 */
gusts?: number,
/**
 * How hard it rains, from 0 to 1. If it is given, players can change it.
 */
rain?: number | null,
/**
 * How hard it snows, from 0 to 1. If it is given, players can change it.
 */
snow?: number | null,
/**
 * The depth of the snow that already lies on the ground, at even intervals from left to right.
 */
ground_snow?: Array<number>,
/**
 * The same, for the snow on top of fixed bodies.
 */
roof_snow?: Array<number>, };

/**
 * Gusts, rain and snow. The viewer works out each drop and flake from the time.
 */
export type WeatherProp = {
/**
 * Pairs of a share and a rate. The wind is the scene's, times 1 plus the sum of each share × sin(rate × seconds).
 */
gusts: Array<[number, number]>,
/**
 * How hard it rains, from 0 to 1, in a scene that has rain.
 */
rain?: number | null,
/**
 * How hard it snows, from 0 to 1, in a scene that has snow.
 */
snow?: number | null, };

/**
 * The first message on every socket.
 */
export type Welcome = {
/**
 * The server's [`PROTOCOL_VERSION`].
 */
protocol: number,
/**
 * The room's id.
 */
room: string,
/**
 * Who this connection is.
 */
player: PlayerId,
/**
 * Sent back as `?resume=`, it makes a later connection the same player. As `?person=`, it makes it another player
 * of the same person.
 */
resume: string,
/**
 * The room's page as others can reach it, if the server knows.
 */
url?: string | null, };

/**
 * The room's size and its laws.
 */
export type WorldSettings = {
/**
 * Width and height.
 */
size: [number, number],
/**
 * The acceleration of a falling body.
 */
gravity: [number, number],
/**
 * The constant `G`. `G m1 m2 / r²` acts on each pair of bodies of which at least one `attracts`.
 */
gravitation?: number,
/**
 * The air's velocity. It moves cloth, snow, rain, and whatever has `drag`.
 */
wind?: [number, number],
/**
 * What happens to a body at the room's edge.
 */
boundary: Boundary,
/**
 * For `"bounce"`: the share of its speed that a body keeps, in place of its restitution. It may exceed 1.
 */
bounce?: number | null,
/**
 * For `"respawn"`: where bodies come back. Without one, each returns to its start.
 */
nozzle?: Nozzle | null,
/**
 * Whether bodies at rest stop being simulated until something disturbs them.
 */
sleep: boolean,
/**
 * The engine's steps in each tick. Left out, every tick takes as many as it needs to be right.
 */
resolution?: number | null,
/**
 * Snapshots a second. Left out, it is 60 in a small room and 30 in a big one.
 */
snapshot_rate?: number | null,
/**
 * The backdrop.
 */
theme?: Theme, };
