// Who this visitor is: their name, their host keys and their place in each room, as the browser remembers them.
import { RoomAddress } from "../client/address.ts";
import type { Client, ClientOptions } from "../client/client.ts";
import { visibleText } from "./typed.ts";

const ADJECTIVES = "Bouncy Brave Dizzy Gentle Jolly Lucky Merry Nimble Plucky Swift Witty Zippy".split(" ");
const ANIMALS = "Badger Finch Fox Gecko Heron Koala Lynx Moth Otter Panda Puffin Yak".split(" ");

export const isFramed = window.top !== window;

export const pickRandom = <T>(options: readonly T[]) => options[Math.floor(Math.random() * options.length)];

const PREFIX = "ballroom ";

/** A browser that blocks storage simply forgets. */
function attempt<T>(store: "localStorage" | "sessionStorage", use: (storage: Storage) => T): T | undefined {
  try {
    return use(window[store]);
  } catch {
    return undefined;
  }
}

/** One remembered string. */
export function stored(store: "localStorage" | "sessionStorage", name: string) {
  const key = PREFIX + name;
  return {
    get: () => attempt(store, (storage) => storage.getItem(key)) ?? undefined,
    set: (value: string) => attempt(store, (storage) => storage.setItem(key, value)),
    remove: () => attempt(store, (storage) => storage.removeItem(key)),
  };
}

/** The names of all that outlasts a tab. */
export const storedNames = () =>
  (attempt("localStorage", Object.keys) ?? []).flatMap((key) =>
    key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
  );

const chosenName = stored("localStorage", "name");
/** Each tab has its own, so that two windows side by side are told apart. */
const givenName = stored("sessionStorage", "name");
/** To prevent clickjacking, an iframe gets none of the keys that the browser keeps. */
export const hostKeyOf = (address: RoomAddress) =>
  stored(isFramed ? "sessionStorage" : "localStorage", `key ${address.page}`);
/** Each tab is a player of its own, and all of them are one person. */
export const personOf = (address: RoomAddress) => stored("localStorage", `person ${address.page}`);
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

/** Makes a client the same person as the browser's other tabs, now and on later visits. */
export function rememberPerson(client: Client): void {
  const { address, options } = client;
  let kept = personOf(address).get();
  options.person = kept;
  client.changed.listen(() => {
    const token = client.welcome?.resume;
    if (token && token !== kept) personOf(address).set(token);
    kept = token ?? kept;
  });
}

/** Keeps what the next visit needs. A key is kept only once it has worked, so a stale link cannot displace a good one. */
export function remember(client: Client): void {
  const { address, options } = client;
  rememberPerson(client);
  client.changed.listen(() => {
    if (options.resume) resumeOf(address).set(options.resume);
    // A room that has just been deleted is not live, and its key must stay forgotten.
    if (options.hostKey && client.room?.host && !client.refusal) hostKeyOf(address).set(options.hostKey);
  });
  const firstKey = options.hostKey;
  client.errors.listen(({ code }) => {
    const isStale = code === "wrong_key" && !client.room?.host && hostKeyOf(address).get() === firstKey;
    if (isStale) hostKeyOf(address).remove();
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
