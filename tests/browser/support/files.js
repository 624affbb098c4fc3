// Files that go into a page and come out of it.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { button } from "./observe.js";
import { BINARY } from "./server.js";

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

/** Runs `ballroom record`, and returns the file's bytes. */
export async function record(url, seconds) {
  const folder = await mkdtemp(join(tmpdir(), "ballroom-"));
  try {
    await promisify(execFile)(BINARY, ["record", url, join(folder, "file"), "--seconds", String(seconds)]);
    return await readFile(join(folder, "file"));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** A WAV file with a click every half second. */
export function metronome(seconds, rate = 8000) {
  const samples = Buffer.alloc(seconds * rate).map((_, at) => (at % (rate / 2) < 8 ? 255 : 128));
  const header = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x01\0\x08\0data....", "latin1");
  for (const [at, value] of Object.entries({ 4: 36 + samples.length, 24: rate, 28: rate, 40: samples.length }))
    header.writeUInt32LE(value, Number(at));
  return Buffer.concat([header, samples]);
}
