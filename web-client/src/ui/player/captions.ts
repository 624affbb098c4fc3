import { clamp, TICKS_PER_SECOND } from "../../geometry.ts";
import type { Painting } from "../../paint/painting.ts";
import { INK, text } from "../../paint/text.ts";
import type { Player } from "../../recording/player.ts";
import { clock, headline, titled } from "../game/scoreboard.tsx";

const ANNOUNCEMENT_TICKS = 6 * TICKS_PER_SECOND;

/** Paints the score and the announcements, which a live page lays over its canvas, so that a video has them too. */
export function paintCaptions(painting: Painting, { playback, seconds }: Player): void {
  const { game, said } = playback ?? {};
  const [width, height] = painting.frame.size;
  const unit = clamp(painting.camera.height / 30, 12, 36);
  const write = (words: string, up: number, size: number, color = INK) =>
    text(painting, words, [width / 2, height * up], { size, color, weight: 700, rim: "#090a18" });
  if (game) {
    const scores = game.teams.map(({ name, score }) => `${titled(name)} ${score}`);
    write(scores.toSpliced(scores.length === 2 ? 1 : scores.length, 0, clock(game)).join("   ·   "), 0.96, unit);
    const color = game.teams.find(({ name }) => name === (game.winner ?? game.scorer))?.color;
    write(headline(game) ?? "", 0.6, 2.5 * unit, color);
  }
  if (said && seconds * TICKS_PER_SECOND - said.time < ANNOUNCEMENT_TICKS) write(said.text, 0.88, unit, "#ffd166");
}
