import assert from "node:assert/strict";
import { it } from "node:test";
import { PHONE } from "./support/browser.js";
import { downloadedCsv, graphedPoints, valueIn } from "./support/lab.js";
import { button, drawnProps, sees } from "./support/observe.js";
import { drawnBodies, tap } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suite, suiteWithAndWithoutWebGl, until } from "./support/suite.js";

suiteWithAndWithoutWebGl("a class", (world) => {
  it("is paused, stepped, rewound and slowed by its host, for everyone", async () => {
    const room = await world.server.room(space([ball([2, 9], { velocity: [0.6, 0] })]));
    const [teacher, pupil] = await Promise.all([world.open(room.hostUrl), world.open(room.url, PHONE)]);
    const serverX = async () => (await room.state()).bodies[0].position[0];
    const pupilSees = (x) => until(async () => Math.abs((await drawnBodies(pupil))[0].position[0] - x) < 0.005);
    await button(teacher, "Lab").click();
    await until(async () => Number(await teacher.getByLabel("Rewind").getAttribute("min")) <= -1.5);
    await button(teacher, "Pause").click();
    await sees(pupil, "Paused");
    const paused = await serverX();
    await button(teacher, "Step").click();
    await pupilSees(paused + 0.01);

    await teacher.getByLabel("Rewind").fill("-1.5");
    await pupilSees(paused + 0.01 - 0.9);
    await teacher.getByLabel("Rewind").fill("-0.5");
    await pupilSees(paused + 0.01 - 0.3);

    await button(teacher, "¼×").click();
    await button(teacher, "Play").click();
    await sees(pupil, "Slow motion");
    await until(async () => (await drawnBodies(pupil))[0].position[0] > paused - 0.25);
  });

  it("reads and types a body's figures, sees energy and momentum, and exports the server's values", async () => {
    const puck = ball([8, 9], { name: "puck", mass: 2, velocity: [0.5, 0], restitution: 0.25 });
    const room = await world.server.room(space([puck, ball([20, 4])]));
    const teacher = await world.open(room.hostUrl);
    await button(teacher, "Lab").click();
    await button(teacher, "Pause").click();
    await sees(teacher, "Paused");
    await tap(teacher, (await drawnBodies(teacher))[0].position);
    await sees(teacher, "puck");
    await until(async () => (await teacher.getByLabel("Mass").inputValue()) === "2");
    assert.equal(await teacher.getByLabel("Restitution").inputValue(), "0.25");
    assert.equal(await valueIn(teacher, "Room energy", "Kinetic"), 0.25);

    for (const [label, typed] of [
      ["Mass", "4"],
      ["Velocity y", "1,5"],
    ]) {
      await teacher.getByLabel(label).fill(typed);
      await teacher.keyboard.press("Enter");
    }
    await until(async () => (await valueIn(teacher, "Room energy", "Kinetic")) === 5);
    assert.deepEqual(await Promise.all(["x", "y"].map((axis) => valueIn(teacher, "Room momentum", axis))), [2, 6]);
    await teacher.getByLabel("Friction", { exact: true }).fill("lots");
    await teacher.keyboard.press("Enter");
    await sees(teacher, "“lots” is not a number.");

    await room.command({ type: "step" });
    const last = (await downloadedCsv(teacher, "Export this body as CSV")).rows.at(-1);
    const [{ position, velocity }] = (await room.state()).bodies;
    assertNear([last.x, last.y, last.vx, last.vy, last.mass], [...position, ...velocity, 4], 1e-6);
  });

  it("sees the overlays that its host switches on, and the status readout", async () => {
    const room = await world.server.room(
      space([ball([8, 1]), ball([20, 1], { velocity: [2, 0], friction: 0, restitution: 1 })], {
        gravity: [0, -9.81],
        sleep: false,
      }),
    );
    const [teacher, pupil] = await Promise.all([world.open(room.hostUrl), world.open(room.url, PHONE)]);
    await button(teacher, "Lab").click();
    for (const [name, type] of [
      ["Velocity", "velocities"],
      ["Contacts", "contacts"],
      ["Cells", "cells"],
    ]) {
      await button(teacher, name).click();
      await until(async () => (await drawnProps(pupil, type)).length === 1);
    }
    await button(teacher, "Trails").click();
    await pupil.waitForFunction(() =>
      [...window.ballroom.trails.byBody.values()].some(({ points }) => points.length > 5),
    );

    await button(pupil, "Settings").tap();
    await pupil.getByLabel("Status readout").tap();
    for (const figure of [/Round trip\d+ ms/, /Frame rate[1-9]\d* fps/, /Tick time[\d.]+ ms/, /Bandwidth[\d.]+ KB\/s/])
      await sees(pupil, figure);
  });
});

suite("the Lab's graphs", (world) => {
  it("show the server's history to someone who comes in a pause, and through a rewind and an overlay", async () => {
    const room = await world.server.room(space([ball([2, 9], { mass: 3, velocity: [0.5, 0] })]));
    await room.command({ type: "pause" });
    await Promise.all(Array.from({ length: 90 }, () => room.command({ type: "step" })));
    const { tick } = await room.state();
    const page = await world.open(room.hostUrl);
    await button(page, "Lab").click();
    await button(page, "Next body").click();
    const shows = (ticks) => until(async () => (await graphedPoints(page, "Position")) === ticks);
    await shows(tick);

    await room.command({ type: "rewind", seconds: 1 });
    await shows(tick - 60);
    await button(page, "Trails").click();
    await page.getByRole("button", { name: "Trails", pressed: true }).waitFor();
    await room.command({ type: "rewind", seconds: -1 });
    await shows(tick);

    const { name, rows } = await downloadedCsv(page, "Export the graphs as CSV");
    assert.deepEqual([name, rows.length, rows[0]["Mass (kg)"]], [`${room.id}.csv`, tick, 3]);
    for (const row of rows) assertNear(row["Position x (m)"], 2 + 0.5 * row["Time (s)"], 1e-4);
  });
});
