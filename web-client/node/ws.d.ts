/** The client uses only what `ws` has in common with a browser's WebSocket. */
declare module "ws" {
  export const WebSocket: typeof globalThis.WebSocket;
}
