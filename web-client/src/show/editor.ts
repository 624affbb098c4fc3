import { callApi } from "../client/http.ts";
import { Signal } from "../client/signal.ts";
import type { Cue, Show } from "../generated/protocol.ts";
import type { Point } from "../geometry.ts";
import type { RoomView } from "../room-view.ts";
import { CueScheduler } from "./cue-scheduler.ts";
import { Music } from "./music.ts";

/** The show in the editor. */
export interface Draft {
  name: string;
  show: Show;
  /** Whether it has changed since it was opened or saved. */
  isUnsaved: boolean;
}

export const EMPTY_DRAFT: Draft = { name: "", show: { cues: [] }, isUnsaved: false };

/** Seconds between the button and the music, in which the host moves their hand to the pad. */
const COUNT_IN = 1;

const rounded = (value: number, decimals: number) => Number(value.toFixed(decimals));

/** What the host's show editor holds and is doing. It outlasts the panel that shows it. */
export class ShowEditor {
  draft: Draft;
  music?: Music;
  /** The show that is playing. */
  scheduler?: CueScheduler;
  /** While the host taps out cues: the page's time at the show's second 0. */
  tappingSince?: number;
  readonly changed = new Signal();
  private readonly room: RoomView;

  constructor(room: RoomView, draft: Draft) {
    this.room = room;
    this.draft = draft;
  }

  get isBusy(): boolean {
    return this.scheduler !== undefined || this.tappingSince !== undefined;
  }

  async openShow(file: File): Promise<void> {
    const show = await this.fetchShow(`check?file=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
    this.update({ draft: { name: file.name, show, isUnsaved: false } });
  }

  async openMusic(file?: File): Promise<void> {
    const music = file && (await Music.open(file));
    this.music?.close();
    this.update({ music });
  }

  start(): Promise<void> {
    this.music?.wake();
    return this.conduct(this.draft.show, this.music);
  }

  /** The finale is not made for the music in the editor, so it plays without. */
  async startFinale(): Promise<void> {
    await this.conduct(await this.fetchShow("finale"));
  }

  stop(): void {
    this.scheduler?.stop();
    this.music?.stop();
    this.playOn();
    this.update({ tappingSince: undefined });
  }

  startTapping(): void {
    this.playOn();
    this.music?.wake();
    this.update({ tappingSince: performance.now() + COUNT_IN * 1000 });
    this.tappedSeconds(performance.now());
  }

  /** The show's time while tapping: the music's if there is any, which it starts as soon as the browser lets it. */
  tappedSeconds(now: number): number {
    const { music, tappingSince } = this;
    if (tappingSince === undefined) return 0;
    const heard = music?.secondsAt(now);
    if (heard === undefined) music?.play((now - tappingSince) / 1000, now);
    return heard ?? (now - tappingSince) / 1000;
  }

  /** Adds a cue that bursts at the moment of a tap, at fractions of the sky's sides, and shows it in the room at once. */
  async tap(now: number, [across, up]: Point, look: Cue): Promise<void> {
    const burst = rounded(this.tappedSeconds(now), 3);
    const sky = this.room.client.room?.size;
    if (burst < 0 || !sky) return;
    const placeIn = ([width, height]: Point): Point => [rounded(across * width, 2), rounded(up * height, 2)];
    // The room checks it, so that the show never holds a cue that would be refused.
    await this.room.request({ type: "firework", ...look, at: placeIn(sky), burst_tick: 0 });
    const { size, cues } = this.draft.show;
    this.edit({ size: size ?? sky, cues: [...cues, { burst, at: placeIn(size ?? sky), ...look }] });
  }

  edit(show: Show): void {
    this.update({ draft: { ...this.draft, show, isUnsaved: show.cues.length > 0 } });
  }

  update(changes: Partial<Pick<ShowEditor, "draft" | "music" | "scheduler" | "tappingSince">>): void {
    Object.assign(this, changes);
    this.changed.emit();
  }

  private async fetchShow(path: string, request?: RequestInit): Promise<Show> {
    return (await callApi(this.room.client.address.resolve(`api/shows/${path}`), request)).json();
  }

  private playOn(): void {
    if (this.room.client.room?.paused) this.room.send({ type: "resume" });
  }

  private async conduct(show: Show, music?: Music): Promise<void> {
    const { frame } = this.room.client;
    if (!frame || this.isBusy) return;
    this.playOn();
    const scheduler = new CueScheduler(this.room, frame, show, music);
    this.update({ scheduler });
    await scheduler.ended;
    this.update({ scheduler: undefined });
  }
}
