// The package `ballroom-client`: the viewer's own client, for Node.
import { WebSocket } from "ws";
import { Connection } from "../src/client/connection.ts";

Connection.WebSocket = WebSocket;

export { Client, type ClientOptions, type Status } from "../src/client/client.ts";
export { Refusal } from "../src/client/refusal.ts";
export type { Signal } from "../src/client/signal.ts";
export type * from "../src/generated/protocol.ts";
export type { Frame, Pose } from "../src/snapshot/frame.ts";
