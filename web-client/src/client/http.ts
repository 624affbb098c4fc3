import { offline, Refusal } from "./refusal.ts";

/** Makes a request of the server's API. It throws a `Refusal`, with the server's message if there is one. */
export async function callApi(url: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(url, request).catch(() => {
    throw offline(url);
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => undefined);
  throw new Refusal(reply?.error ?? { code: "offline", message: `The server answered ${response.status}.` });
}
