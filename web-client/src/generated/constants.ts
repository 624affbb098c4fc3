// Generated from the Rust constants by protocol/tests/protocol/constants.rs. Do not edit.
export const COARSEST_ANGLE_BITS = 8;
export const EMITTER_SAMPLE_TICKS = 4;
export const FINEST_ANGLE_BITS = 20;
export const LEAST_PULL = 0.06;
export const MAX_MESSAGE_LENGTH = 40;
export const MAX_NAME_LENGTH = 32;
export const MAX_SELECTION = 1000;
export const MAX_SPEED = 200;
export const MAX_TITLE_LENGTH = 60;
export const MAX_TRACKS = 1048576;
export const PROTOCOL_VERSION = 1;
export const RUN_RESPONSE = 14;
export const TICKS_PER_SECOND = 60;
