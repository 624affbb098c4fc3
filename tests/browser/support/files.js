// Files that go into a page and come out of it.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { button } from "./observe.js";
import { BINARY } from "./server.js";
import { until } from "./suite.js";

/** Clicks a button that asks for a file, and gives it this one. */
export async function choose(page, label, name, content, mimeType = "") {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles({ name, mimeType, buffer: Buffer.from(content) });
}

/** Returns the name and bytes of the file that `act` makes a page save. */
export async function saved(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Runs `ballroom record`, and returns the file's bytes. `watch` is given the process and the file's path. */
async function runRecorder(url, flags, watch) {
  const folder = await mkdtemp(join(tmpdir(), "ballroom-"));
  const path = join(folder, "file");
  try {
    const running = promisify(execFile)(BINARY, ["record", url, path, ...flags]);
    await Promise.all([running, watch?.(running.child, path)]);
    return await readFile(path);
  } finally {
    await rm(folder, { recursive: true });
  }
}

export const record = (url, seconds) => runRecorder(url, ["--seconds", String(seconds)]);

/** The tick at which a recording's last segment ends. */
function ticksIn(bytes) {
  let ticks = 0;
  for (let at = 16; at + 12 <= bytes.length; at += 12 + bytes.readUInt32LE(at))
    ticks = bytes.readUInt32LE(at + 4) + bytes.readUInt32LE(at + 8);
  return ticks;
}

/** Calls `act` once the recorder has joined, and presses Ctrl-C when that is done and the file holds `ticks`. */
export const recordAtLeast = (url, ticks, act) =>
  runRecorder(url, [], async (child, path) => {
    try {
      await until(() => existsSync(path));
      await act();
      await until(async () => ticksIn(await readFile(path)) >= ticks);
    } finally {
      child.kill("SIGINT");
    }
  });

/** A WAV file with a click every half second. */
export function metronome(seconds, rate = 8000) {
  const samples = Buffer.alloc(seconds * rate).map((_, at) => (at % (rate / 2) < 8 ? 255 : 128));
  const header = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x01\0\x08\0data....", "latin1");
  for (const [at, value] of Object.entries({ 4: 36 + samples.length, 24: rate, 28: rate, 40: samples.length }))
    header.writeUInt32LE(value, Number(at));
  return Buffer.concat([header, samples]);
}
