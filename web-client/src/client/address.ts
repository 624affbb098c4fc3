/** Where a room is. Everything is worked out from its page's address, so any path prefix is kept. */
export class RoomAddress {
  /** The server's base address, ending in a slash. */
  readonly root: URL;
  /** The room's id, as it stands in a path. */
  readonly id: string;

  constructor(page: string | URL) {
    const { origin, pathname, protocol } = new URL(page);
    if (!/^https?:$/.test(protocol))
      throw new TypeError(`${page} is not a room's link, which starts with http or https`);
    const [, prefix = pathname.replace(/\/?$/, "/"), id = "main"] =
      pathname.match(/^(.*\/)r\/([^/]+)(\/remote|\/copy|\/)?$/) ?? [];
    this.root = new URL(origin + prefix);
    this.id = id;
  }

  /** An address on the same server. */
  resolve(path: string): string {
    return new URL(path, this.root).href;
  }

  get page(): string {
    return this.resolve(`r/${this.id}`);
  }

  api(path: string): string {
    return this.resolve(`api/rooms/${this.id}/${path}`);
  }

  socket(query: Record<string, string | undefined>): string {
    const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
    return `${this.page.replace(/^http/, "ws")}/ws?${new URLSearchParams(given)}`;
  }
}
