/** Makes a request of the server's API. It throws the server's own sentence if it is refused. */
export async function callApi(url: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(url, request).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => undefined);
  throw new Error(answer?.error?.message ?? `The server answered ${response.status}.`);
}
