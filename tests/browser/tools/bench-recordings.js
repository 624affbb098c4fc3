// Times recording and seeking, and prints a Markdown table. Ten playgrounds are recorded for a minute at once, with a
// rocket into their bodies each second, and the files are joined end to end:
//   BALLROOM=target/release/ballroom node tests/browser/tools/bench-recordings.js
import { launchBrowser, visit } from "../support/browser.js";
import { choose, record } from "../support/files.js";
import { startServer } from "../support/server.js";
import { atLeast, atMost, noted, printTable } from "../support/table.js";

/** Runs in the player. */
function timeSeeks() {
  const player = window.ballroom;
  player.pause();
  const times = Array.from({ length: 100 }, (_, seek) => {
    const began = performance.now();
    player.seek(((seek * 0.618) % 1) * player.duration);
    player.canvas.getContext("2d").getImageData(0, 0, 1, 1);
    return performance.now() - began;
  });
  return { minutes: player.duration / 60, slowest: Math.max(...times) };
}

/** Puts all the files' segments under one header, each starting where the last one ends. */
function joinRecordings(files) {
  const joined = Buffer.concat(files.map((file, index) => file.subarray(index && 16)));
  for (let [offset, start] = [16, 0]; offset < joined.length; offset += 12 + joined.readUInt32LE(offset)) {
    joined.writeUInt32LE(start, offset + 4);
    start += joined.readUInt32LE(offset + 8);
  }
  return joined;
}

const [browser, server] = await Promise.all([launchBrowser(), startServer()]);
const rooms = await Promise.all(Array.from({ length: 10 }, () => server.room("playground")));
const droppedTicks = async () =>
  Number((await (await fetch(`${server.base}/metrics`)).text()).match(/^ballroom_ticks_dropped_total (\d+)/m)[1]);
const stir = (room) => room.command({ type: "firework", at: [4 + 24 * Math.random(), 2] });
const stirring = setInterval(() => rooms.forEach(stir), 1000);
const before = await droppedTicks();
const files = await Promise.all(rooms.map(({ url }) => record(url, 60.5)));
const asked = performance.now();
const saved = await fetch(`${server.base}/api/rooms/${rooms[0].id}/recording`, {
  headers: { authorization: `Bearer ${rooms[0].key}` },
});
if (!saved.ok) throw new Error(await saved.text());
const lastMinute = performance.now() - asked;
const dropped = (await droppedTicks()) - before;
clearInterval(stirring);
await Promise.all(rooms.map((room) => room.delete()));

const file = joinRecordings(files);
const page = await visit(browser, `${server.base}/play`, { joined: false });
await choose(page, "Open a recording", "playground.ballroom", file);
await page.locator("[data-ready]").waitFor();
const { minutes, slowest } = await page.evaluate(timeSeeks);
await page.context().close();
printTable(
  ["Measure", "Result", "Target"],
  [
    atLeast("A recording of the playground, minutes", minutes, 10),
    noted("Its size, MB", file.length / 1e6),
    atMost("The slowest of 100 seeks in it, ms", slowest, 200),
    atMost("Ticks that ten rooms dropped while they were recorded", dropped, 0),
    noted("Saving the last minute, ms", lastMinute),
  ],
);
await Promise.all([browser.close(), server.stop()]);
