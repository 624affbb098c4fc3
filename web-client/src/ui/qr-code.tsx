import { generate } from "lean-qr";
import { toSvgPath } from "lean-qr/extras/svg";
import { useMemo } from "preact/hooks";
import type { Client } from "../client/client.ts";

/** Modules of white round the code, which scanners need to find it. */
const QUIET_ZONE = 3;

/** The room's address for other people. It is built from the room's id alone, so it can hold no key. */
export const shareLink = ({ welcome, address }: Client) => welcome?.url ?? address.page;

export const remoteLink = (client: Client) => `${shareLink(client)}/remote`;

export function QrCode({ link }: { link: string }) {
  const { size, path } = useMemo(() => {
    const code = generate(link);
    return { size: code.size + 2 * QUIET_ZONE, path: toSvgPath(code) };
  }, [link]);
  if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname)) {
    return (
      <p class="note">
        This address works only on this computer. To let phones in, start the server with <code>--lan</code>.
      </p>
    );
  }
  return (
    <svg
      class="qr"
      viewBox={`${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`}
      role="img"
      aria-label={`QR code for ${link}`}
    >
      <path d={path} />
    </svg>
  );
}
