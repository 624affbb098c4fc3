import { newContext, resize } from "../paint/canvas.ts";

/** Keeps the screen from sleeping while the page is visible. Returns a function that stops. */
export const keepAwake = () => (navigator.wakeLock ? holdWakeLock() : playLiveVideo());

function holdWakeLock(): () => void {
  let lock: Promise<WakeLockSentinel | undefined>;
  // The browser releases the lock whenever the page is hidden.
  const request = () => {
    lock = navigator.wakeLock.request().catch(() => undefined);
  };
  request();
  document.addEventListener("visibilitychange", request);
  return () => {
    document.removeEventListener("visibilitychange", request);
    void lock.then((held) => held?.release());
  };
}

/**
 * A page on plain HTTP has no wake lock. Chrome and Firefox also keep the screen on for a playing video stream, however
 * small, and let a muted one start with no click.
 */
function playLiveVideo(): () => void {
  const context = newContext();
  resize(context.canvas, 2, 2);
  const stream = context.canvas.captureStream();
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, srcObject: stream });
  video.className = "keep-awake";
  video.setAttribute("aria-hidden", "true");
  document.body.append(video);
  // The stream has a frame only when the canvas is drawn on, and a browser may pause the video of a hidden page.
  const play = () => {
    context.fillRect(0, 0, 2, 2);
    if (video.paused) video.play().catch(() => undefined);
  };
  play();
  // Safari counts only a video with sound, which it lets start only from a click.
  let audio: AudioContext | undefined;
  const addSilence = () => {
    audio = new AudioContext();
    stream.addTrack(audio.createMediaStreamDestination().stream.getAudioTracks()[0]);
    video.muted = false;
    play();
  };
  addEventListener("click", addSilence, { once: true });
  const timer = setInterval(play, 1000);
  return () => {
    clearInterval(timer);
    removeEventListener("click", addSilence);
    void audio?.close();
    for (const track of stream.getTracks()) track.stop();
    video.remove();
  };
}
