import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_PICTURE_SIDE } from "../generated/constants.ts";
import type { Picture } from "../generated/protocol.ts";
import { css } from "../paint/color.ts";
import { reduceToStars, starsIn } from "../paint/fireworks/picture.ts";
import { FileButton } from "./file-button.tsx";
import type { Report } from "./hooks.ts";

/** An `img` reads more kinds of file than `createImageBitmap` does, such as a logo in SVG. */
async function readPicture(file: File): Promise<Picture> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode().catch(() => {
      throw new Error(`${file.name} is not a picture that this browser can read.`);
    });
    const picture = reduceToStars(image);
    if (starsIn(picture).length === 0) throw new Error(`${file.name} has nothing that would show against the night.`);
    return picture;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** A picture with a pixel for each star. */
export function PictureView({ picture }: { picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    const middle = MAX_PICTURE_SIDE / 2;
    context.clearRect(0, 0, MAX_PICTURE_SIDE, MAX_PICTURE_SIDE);
    for (const { x, y, color } of starsIn(picture)) {
      context.fillStyle = css(color);
      context.fillRect(Math.floor(middle + x), Math.floor(middle - y), 1, 1);
    }
  }, [picture]);
  return <canvas ref={canvas} class="picture" width={MAX_PICTURE_SIDE} height={MAX_PICTURE_SIDE} />;
}

interface PictureButtonProps {
  picture?: Picture;
  onChange(picture: Picture): void;
  report: Report;
}

/** Asks for an image, which stays in the browser: only its stars are sent. */
export function PictureButton({ picture, onChange, report }: PictureButtonProps) {
  return (
    <FileButton
      aria-label="Choose a picture"
      accept="image/*"
      onFile={(file) => readPicture(file).then(onChange, report)}
    >
      {picture && <PictureView picture={picture} />}
      Picture…
    </FileButton>
  );
}
