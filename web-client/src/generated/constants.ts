// Generated from the Rust constants by protocol/tests/protocol/constants.rs. Do not edit.
export const PROTOCOL_VERSION = 1;
export const TICKS_PER_SECOND = 60;
