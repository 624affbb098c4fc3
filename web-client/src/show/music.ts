/** A track is held decoded, in about 23 MB for each minute, so a larger file could take down the page. */
const MAX_FILE_MB = 100;
/** Seconds by which a start is scheduled ahead, so that the audio thread has it in time. */
const SCHEDULING_MARGIN = 0.03;

/** An audio file that plays in this browser alone, and says to the millisecond which moment is being heard. */
export class Music {
  readonly name: string;
  private readonly audio: AudioContext;
  private readonly buffer: AudioBuffer;
  /** The playing source, and the audio clock's time at the track's start. */
  private playing?: { source: AudioBufferSourceNode; origin: number };

  static async open(file: File): Promise<Music> {
    if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`${file.name} is over the limit of ${MAX_FILE_MB} MB.`);
    const audio = new AudioContext();
    const buffer = await audio.decodeAudioData(await file.arrayBuffer()).catch(() => {
      void audio.close();
      throw new Error(`${file.name} is not music that this browser can play.`);
    });
    return new Music(file.name, audio, buffer);
  }

  private constructor(name: string, audio: AudioContext, buffer: AudioBuffer) {
    this.name = name;
    this.audio = audio;
    this.buffer = buffer;
  }

  get duration(): number {
    return this.buffer.duration;
  }

  /** A browser lets audio start only from a click, so call this in one. */
  wake(): void {
    void this.audio.resume();
  }

  /** Plays so that `seconds`, which may be before the start, is heard at the page's time `now`. It must be awake. */
  play(seconds: number, now: number): void {
    this.stop();
    const heard = this.audioTimeHeardAt(now);
    if (heard === undefined) return;
    const origin = heard - seconds;
    const when = Math.max(origin, this.audio.currentTime + SCHEDULING_MARGIN);
    const source = new AudioBufferSourceNode(this.audio, { buffer: this.buffer });
    source.connect(this.audio.destination);
    source.start(when, when - origin);
    this.playing = { source, origin };
  }

  /** The moment of the track that is heard at the page's time `now`, if it is playing. */
  secondsAt(now: number): number | undefined {
    const heard = this.audioTimeHeardAt(now);
    return this.playing && heard !== undefined ? heard - this.playing.origin : undefined;
  }

  stop(): void {
    this.playing?.source.stop();
    this.playing = undefined;
  }

  close(): void {
    void this.audio.close();
  }

  /** It allows for the speaker's own delay, which over Bluetooth is a fifth of a second. */
  private audioTimeHeardAt(now: number): number | undefined {
    const { contextTime = 0, performanceTime } = this.audio.getOutputTimestamp();
    return this.audio.state === "running" && performanceTime ? contextTime + (now - performanceTime) / 1000 : undefined;
  }
}
