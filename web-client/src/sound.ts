import type { Client } from "./client/client.ts";
import type { Event, FireworkProp, Shell } from "./generated/protocol.ts";
import { clamp, TICKS_PER_SECOND } from "./geometry.ts";
import { strongestImpact } from "./motion/impacts.ts";
import { type InterpolatedFrame, propsOf } from "./motion/interpolated-frame.ts";
import type { Frame } from "./snapshot/frame.ts";

/** A longer step between two frames is a skip, and what happened in it stays silent. */
const MAX_STEP_TICKS = TICKS_PER_SECOND / 2;

/** The shells that go on sounding after the bang: how many pops, and between which seconds. */
const POPS: Partial<Record<Shell, [count: number, from: number, to: number]>> = {
  crackle: [36, 0.8, 2],
  crossette: [8, 0.8, 0.9],
  strobe: [14, 0.5, 3],
  willow: [10, 1, 3],
};

/** The least seconds between two knocks. One bounce can show in two frames, and a heap must not roar. */
const KNOCK_GAP = 0.06;

/** The notes, in hertz, for the moments of a match. */
const TUNES = { start: [], kickoff: [880], score: [523, 659, 784], end: [523, 659, 784, 1047, 784, 1047] };
const NOTE_SECONDS = 0.11;

/** Band-pass filtered noise that fades out while its pitch, in hertz, slides. */
interface NoiseBurst {
  delay?: number;
  seconds: number;
  volume: number;
  pitch: [from: number, to: number];
  sharpness: number;
}

/** Synthesises fireworks, knocks, kicks and goals. Browsers allow audio to start only from a click. */
export class Sound {
  private readonly audio = new AudioContext();
  private readonly output = new DynamicsCompressorNode(this.audio);
  private readonly noise = new AudioBuffer({ length: this.audio.sampleRate * 2, sampleRate: this.audio.sampleRate });
  private heardTick = Number.POSITIVE_INFINITY;
  private frames: Frame[] = [];
  private lastKnock = 0;
  private readonly stops: (() => void)[];

  constructor(client: Client) {
    this.stops = [
      client.frames.listen((frame) => this.knock(frame)),
      client.events.listen((event) => this.hear(event)),
    ];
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
    for (const stop of this.stops) stop();
    void this.audio.close();
  }

  /** A harder knock is louder, and a larger body's is lower. */
  private knock(frame: Frame): void {
    this.frames = [...this.frames.slice(-2), frame];
    if (this.frames.length < 3 || this.audio.currentTime - this.lastKnock < KNOCK_GAP) return;
    const impact = strongestImpact(this.frames[0], this.frames[1], frame);
    if (!impact) return;
    this.lastKnock = this.audio.currentTime;
    const pitch = clamp(22 / impact.radius, 120, 2600);
    const volume = Math.min(impact.strength, 1.5);
    this.playNoise(clamp(impact.across - 0.5, -0.5, 0.5), {
      seconds: 0.07,
      volume,
      pitch: [pitch, 0.8 * pitch],
      sharpness: 5,
    });
  }

  private hear(event: Event): void {
    if (event.event === "struck") this.playNoise(0, { seconds: 0.12, volume: 3, pitch: [240, 80], sharpness: 2 });
    if (event.event === "shattered" || event.event === "joint_broke") {
      this.playNoise(0, { seconds: 0.2, volume: 0.4, pitch: [2800, 900], sharpness: 1 });
    }
    if (event.event !== "match") return;
    // The last point and the end come together, so the end's tune waits for the other.
    const delay = event.moment === "end" ? TUNES.score.length + 1 : 0;
    for (const [index, pitch] of TUNES[event.moment].entries()) this.playNote((delay + index) * NOTE_SECONDS, pitch);
  }

  private playNote(delay: number, frequency: number): void {
    const { audio } = this;
    const [start, end] = [audio.currentTime + delay, audio.currentTime + delay + 3 * NOTE_SECONDS];
    const [source, fader] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    fader.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.002, end);
    source.connect(fader).connect(this.output);
    source.start(start);
    source.stop(end);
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
