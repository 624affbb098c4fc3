// Who this visitor is: their name, their host keys and their place in each room, as the browser remembers them.
import { RoomAddress } from "../client/address.ts";
import type { Client, ClientOptions } from "../client/client.ts";
import { visibleText } from "./typed.ts";

const ADJECTIVES = "Bouncy Brave Dizzy Gentle Jolly Lucky Merry Nimble Plucky Swift Witty Zippy".split(" ");
const ANIMALS = "Badger Finch Fox Gecko Heron Koala Lynx Moth Otter Panda Puffin Yak".split(" ");

export const isFramed = window.top !== window;

export const pickRandom = <T>(options: readonly T[]) => options[Math.floor(Math.random() * options.length)];

/** One remembered string. A browser that blocks storage simply forgets it. */
function stored(store: "localStorage" | "sessionStorage", name: string) {
  const key = `ballroom ${name}`;
  const attempt = <T>(use: (storage: Storage) => T) => {
    try {
      return use(window[store]);
    } catch {
      return undefined;
    }
  };
  return {
    get: () => attempt((storage) => storage.getItem(key)) ?? undefined,
    set: (value: string) => attempt((storage) => storage.setItem(key, value)),
  };
}

const chosenName = stored("localStorage", "name");
/** Each tab has its own, so that two windows side by side are two people. */
const givenName = stored("sessionStorage", "name");
/** To prevent clickjacking, an iframe gets none of the keys that the browser keeps. */
export const hostKeyOf = (address: RoomAddress) =>
  stored(isFramed ? "sessionStorage" : "localStorage", `key ${address.page}`);
const resumeOf = (address: RoomAddress) => stored("sessionStorage", `resume ${address.page}`);

/** Takes a host key out of the address bar, where it would be seen, copied and shared. */
function takeKeyFromAddress(): string | undefined {
  const key = new URLSearchParams(location.hash.slice(1)).get("key") ?? undefined;
  if (key) history.replaceState(null, "", location.pathname + location.search);
  return key;
}

/** How this visitor enters the page's room. */
export function identity(): ClientOptions {
  const address = new RoomAddress(location.href);
  if (!givenName.get()) givenName.set(`${pickRandom(ADJECTIVES)} ${pickRandom(ANIMALS)}`);
  return {
    name: chosenName.get() ?? givenName.get() ?? "Guest",
    hostKey: takeKeyFromAddress() ?? hostKeyOf(address).get(),
    resume: resumeOf(address).get(),
  };
}

/** Keeps what the next visit needs. A key is kept only once it has worked, so a stale link cannot displace a good one. */
export function remember(client: Client): void {
  const { address, options } = client;
  client.changed.listen(() => {
    if (options.resume) resumeOf(address).set(options.resume);
    if (options.hostKey && client.room?.host) hostKeyOf(address).set(options.hostKey);
  });
  const firstKey = options.hostKey;
  client.errors.listen(({ code }) => {
    const isStale = code === "wrong_key" && !client.room?.host && hostKeyOf(address).get() === firstKey;
    if (isStale) hostKeyOf(address).set("");
  });
  addEventListener("hashchange", () => {
    const key = takeKeyFromAddress();
    if (key && !client.room?.host) client.useHostKey(key);
  });
}

export function rename(client: Client, typed: string): void {
  const name = visibleText(typed);
  if (!name) return;
  chosenName.set(name);
  client.rename(name);
}
