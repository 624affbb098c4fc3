// The peer: a Colyseus room that steps a scene of balls in rapier, and patches its state on every second tick.
// It starts as Ballroom does, with the scene in BALLROOM_SCENE, and prints its address.
import { readFileSync } from "node:fs";
import { matchMaker, Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import rapier from "@dimforge/rapier2d-simd-compat";

// Ballroom's own steps. They are whole numbers here, so a field is sent only when it has moved to another step.
const STEPS_PER_METRE = 128;
const STEPS_PER_RADIAN = 256 / (2 * Math.PI);

const Pose = schema({ x: t.uint16(), y: t.uint16(), angle: t.uint8() }, "Pose");
const Poses = schema({ poses: t.array(Pose) }, "Poses");

const { world: settings, bodies } = JSON.parse(readFileSync(process.env.BALLROOM_SCENE));
await rapier.init();
const physics = new rapier.World(new rapier.Vector2(...settings.gravity));

const [width, height] = settings.size;
const outline = new Float32Array([0, 0, width, 0, width, height, 0, height, 0, 0]);
physics.createCollider(rapier.ColliderDesc.polyline(outline).setRestitution(1).setFriction(0));

const balls = bodies.map((ball) => {
  const start = rapier.RigidBodyDesc.dynamic().setCanSleep(settings.sleep);
  const body = physics.createRigidBody(start.setTranslation(...ball.position).setLinvel(...ball.velocity));
  const disc = rapier.ColliderDesc.ball(ball.shape.circle);
  physics.createCollider(disc.setRestitution(ball.restitution).setFriction(ball.friction), body);
  return { body, pose: new Pose() };
});

function copyPoses() {
  for (const { body, pose } of balls) {
    const centre = body.translation();
    pose.x = Math.round(centre.x * STEPS_PER_METRE);
    pose.y = Math.round(centre.y * STEPS_PER_METRE);
    pose.angle = Math.round(body.rotation() * STEPS_PER_RADIAN) & 0xff;
  }
}

class BallRoom extends Room {
  onCreate() {
    this.autoDispose = false;
    this.state = new Poses();
    this.state.poses.push(...balls.map(({ pose }) => pose));
    let isPatchDue = false;
    this.setFixedTimestep(() => {
      physics.step();
      isPatchDue = !isPatchDue;
      if (isPatchDue) {
        copyPoses();
        this.broadcastPatch();
      }
    });
    // The step sends the patches, so Colyseus needs no timer for them.
    this.patchRate = null;
  }
}

// Ample for the whole state, so that the encoder never has to start again with more.
Encoder.BUFFER_SIZE = 64 * balls.length;
const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("balls", BallRoom);
await server.listen(0, "127.0.0.1");
await matchMaker.createRoom("balls", {});
console.log(`http://127.0.0.1:${transport.server.address().port}`);
