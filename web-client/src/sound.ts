import type { FireworkProp, Shell } from "./generated/protocol.ts";
import { TICKS_PER_SECOND } from "./geometry.ts";
import { type InterpolatedFrame, propsOf } from "./motion/interpolated-frame.ts";

/** A longer step between two frames is a skip, and what happened in it stays silent. */
const MAX_STEP_TICKS = TICKS_PER_SECOND / 2;

/** The shells that go on sounding after the bang: how many pops, and between which seconds. */
const POPS: Partial<Record<Shell, [count: number, from: number, to: number]>> = {
  crackle: [36, 0.8, 2],
  crossette: [8, 0.8, 0.9],
  strobe: [14, 0.5, 3],
  willow: [10, 1, 3],
};

/** Band-pass filtered noise that fades out while its pitch, in hertz, slides. */
interface NoiseBurst {
  delay?: number;
  seconds: number;
  volume: number;
  pitch: [from: number, to: number];
  sharpness: number;
}

/** Synthesises the fireworks that the frame shows. Browsers allow audio to start only from a click. */
export class Sound {
  private readonly audio = new AudioContext();
  private readonly output = new DynamicsCompressorNode(this.audio);
  private readonly noise = new AudioBuffer({ length: this.audio.sampleRate * 2, sampleRate: this.audio.sampleRate });
  private heardTick = Number.POSITIVE_INFINITY;

  constructor() {
    this.output.connect(this.audio.destination);
    this.noise.copyToChannel(
      Float32Array.from({ length: this.noise.length }, () => Math.random() * 2 - 1),
      0,
    );
  }

  /** Plays what happened between the last frame and this one. */
  follow({ props, tick, size }: InterpolatedFrame): void {
    const since = this.heardTick;
    this.heardTick = tick;
    if (tick - since > MAX_STEP_TICKS) return;
    for (const [, firework] of propsOf(props, "firework")) {
      const pan = (firework.at[0] / size[0] - 0.5) * 1.4;
      // A rocket first shows a tick or two into its climb.
      if (since < firework.launch_tick + 3 && firework.launch_tick + 3 <= tick) this.launch(firework, pan);
      if (since < firework.burst_tick && firework.burst_tick <= tick) this.burst(firework, pan);
    }
  }

  close(): void {
    void this.audio.close();
  }

  private launch({ launch_tick, burst_tick }: FireworkProp, pan: number): void {
    this.playNoise(pan, { seconds: 0.25, volume: 1.2, pitch: [260, 90], sharpness: 1.5 });
    this.playNoise(pan, {
      seconds: (1.6 * (burst_tick - launch_tick)) / TICKS_PER_SECOND,
      volume: 0.35,
      pitch: [900, 3400],
      sharpness: 9,
    });
  }

  private burst({ shell }: FireworkProp, pan: number): void {
    this.playNoise(pan, { seconds: 0.14, volume: 0.9, pitch: [2400, 500], sharpness: 0.5 });
    this.playNoise(pan, { seconds: 2, volume: 5, pitch: [150, 40], sharpness: 1 });
    const [count, from, to] = POPS[shell] ?? [0, 0, 0];
    for (let pop = 0; pop < count; pop++) {
      this.playNoise(pan, {
        delay: from + Math.random() * (to - from),
        seconds: 0.05,
        volume: 0.5,
        pitch: [4200, 2200],
        sharpness: 1,
      });
    }
  }

  private playNoise(pan: number, { delay = 0, seconds, volume, pitch, sharpness }: NoiseBurst): void {
    const { audio } = this;
    const start = audio.currentTime + delay;
    const source = new AudioBufferSourceNode(audio, { buffer: this.noise, loop: true });
    const band = new BiquadFilterNode(audio, { type: "bandpass", Q: sharpness });
    const fader = new GainNode(audio);
    band.frequency.setValueAtTime(pitch[0], start).exponentialRampToValueAtTime(pitch[1], start + seconds);
    fader.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.002, start + seconds);
    source.connect(band).connect(fader).connect(new StereoPannerNode(audio, { pan })).connect(this.output);
    source.start(start, Math.random());
    source.stop(start + seconds);
  }
}
