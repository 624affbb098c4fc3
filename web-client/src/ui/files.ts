import type { Client } from "../client/client.ts";
import { callApi } from "../client/http.ts";
import { newContext, resize } from "../paint/canvas.ts";
import { readCells } from "../paint/text-bitmap.ts";

/** Cells along the longer side of a picture that becomes walls. */
const IMAGE_CELLS = 128;

/** Gets `path` of the room's API. A locked room needs its host key or a player's token. */
export const readRoom = ({ address, options }: Client, path: string) =>
  callApi(address.api(path), { headers: { authorization: `Bearer ${options.hostKey ?? options.resume}` } });

export function saveAs(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Saves a file that is named after the room. */
export const saveFile = ({ address }: Client, content: Blob, extension: string) =>
  saveAs(content, `${address.id}.${extension}`);

/** Downloads `path` of the room's API as a file. */
export async function download(client: Client, path: string, extension: string): Promise<void> {
  saveFile(client, await (await readRoom(client, path)).blob(), extension);
}

/** Loads a scene file into the room, or makes a picture its walls. */
export async function openFile(client: Client, file: File): Promise<void> {
  if (!client.room?.host) throw new Error("Only the host can open a file in this room.");
  if (file.type.startsWith("image/")) await buildWalls(client, file);
  else {
    const headers = { authorization: `Bearer ${client.options.hostKey}` };
    await callApi(client.address.api(`scene?file=${encodeURIComponent(file.name)}`), {
      method: "PUT",
      headers,
      body: file,
    });
  }
}

/** The picture's dark parts replace the room's bitmap walls, or are added if it has none. */
async function buildWalls(client: Client, file: File): Promise<void> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  });
  if (!client.frame) return;
  const { ids, looks, size } = client.frame;
  const shrink = Math.min(1, IMAGE_CELLS / Math.max(image.width, image.height));
  const [width, height] = [Math.ceil(image.width * shrink), Math.ceil(image.height * shrink)];
  const context = newContext({ willReadFrequently: true });
  resize(context.canvas, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  const rows = readCells(
    context,
    ([red, green, blue, alpha]) => alpha > 127 && 0.3 * red + 0.6 * green + 0.1 * blue < 140,
  );
  if (!rows.some((row) => row.includes("#"))) throw new Error(`${file.name} has no dark parts to make walls of.`);

  const shape = { bitmap: { rows, cell: Math.min(size[0] / width, size[1] / height) } };
  const position: [number, number] = [size[0] / 2, size[1] / 2];
  const id = ids[looks.findIndex((look) => "bitmap" in look.shape)];
  await client.request({ type: "keep" });
  await client.request(
    id === undefined
      ? { type: "spawn", body: { shape, position, fixed: true } }
      : { type: "edit", id, shape, position },
  );
}
