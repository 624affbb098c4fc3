import { offline, Refusal } from "./refusal.ts";

/** Makes a request of the server's API. It throws a `Refusal`, in the server's own words if it has any. */
export async function callApi(url: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(url, request).catch(() => {
    throw offline(url);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => undefined);
  throw new Refusal(answer?.error ?? { code: "offline", message: `The server answered ${response.status}.` });
}
