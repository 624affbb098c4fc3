import type { Player } from "./player.ts";

/** In order of preference. MP4 with H.264 opens in the most places. */
const FORMATS = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/mp4", "video/webm"];
/** Sparks are fine detail, which a browser's usual 2.5 Mbit/s smears. */
const BITS_PER_SECOND = 10_000_000;

/** Plays on from where the player is, through the browser's own encoder. Returns the video when the player stops. */
export async function captureVideo(player: Player): Promise<{ video: Blob; extension: string }> {
  const mimeType = FORMATS.find((format) => window.MediaRecorder?.isTypeSupported(format));
  if (!mimeType) throw new Error("This browser cannot make a video.");
  player.play();
  const stream = player.canvas.captureStream();
  const encoder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
  const parts: Blob[] = [];
  encoder.ondataavailable = ({ data }) => parts.push(data);
  // A hidden tab draws nothing.
  const followVisibility = () => (document.hidden ? encoder.pause() : encoder.resume());
  document.addEventListener("visibilitychange", followVisibility);
  const stopListening = player.changed.listen(() => player.isPlaying || encoder.stop());
  await new Promise((resolve) => {
    encoder.onstop = resolve;
    encoder.start();
  });
  stopListening();
  document.removeEventListener("visibilitychange", followVisibility);
  for (const track of stream.getTracks()) track.stop();
  const video = new Blob(parts, { type: mimeType });
  if (video.size === 0) throw new Error("The browser made no video. Let it play for longer.");
  return { video, extension: mimeType.includes("mp4") ? "mp4" : "webm" };
}
