//! The constants that the viewer shares with the server.

use ballroom_protocol::{
    MAX_PICTURE_SIDE, TICKS_PER_SECOND,
    command::MAX_SELECTION,
    hosting::MAX_TITLE_LENGTH,
    message::PROTOCOL_VERSION,
    prop::{EMITTER_SAMPLE_TICKS, FULL_FOAM, FULL_LEVEL, MAX_MESSAGE_LENGTH, MAX_NAME_LENGTH},
    range::{MAX_SPEED, NAME_LENGTH, SPONGE_RADIUS},
    recording::{MAX_RECORDING_BYTES, RECORDED_TYPES, RECORDING_MAGIC, RECORDING_VERSION},
    scene::{LEAST_PULL, RUN_RESPONSE},
    show::LONGEST_CLIMB,
    snapshot::{ANGLE_BITS, MAX_TRACKS},
};

use crate::generated::assert_current;

#[test]
fn the_generated_constants_are_current() {
    let constants: [(&str, &dyn std::fmt::Display); _] = [
        ("COARSEST_ANGLE_BITS", ANGLE_BITS.start()),
        ("EMITTER_SAMPLE_TICKS", &EMITTER_SAMPLE_TICKS),
        ("FINEST_ANGLE_BITS", ANGLE_BITS.end()),
        ("FULL_FOAM", &FULL_FOAM),
        ("FULL_LEVEL", &FULL_LEVEL),
        ("LEAST_PULL", &LEAST_PULL),
        ("LONGEST_CLIMB", &LONGEST_CLIMB),
        ("MAX_MESSAGE_LENGTH", &MAX_MESSAGE_LENGTH),
        ("MAX_NAME_LENGTH", &MAX_NAME_LENGTH),
        ("MAX_PICTURE_SIDE", &MAX_PICTURE_SIDE),
        ("MAX_RECORDING_BYTES", &MAX_RECORDING_BYTES),
        ("MAX_SELECTION", &MAX_SELECTION),
        ("MAX_SPEED", &MAX_SPEED),
        ("MAX_TITLE_LENGTH", &MAX_TITLE_LENGTH),
        ("MAX_TRACKS", &MAX_TRACKS),
        ("NAME_LENGTH", &NAME_LENGTH),
        ("PROTOCOL_VERSION", &PROTOCOL_VERSION),
        ("RUN_RESPONSE", &RUN_RESPONSE),
        ("RECORDED_TYPES", &format!("{RECORDED_TYPES:?}")),
        ("RECORDING_MAGIC", &format!("{RECORDING_MAGIC:?}")),
        ("RECORDING_VERSION", &RECORDING_VERSION),
        ("SPONGE_RADIUS", &SPONGE_RADIUS),
        ("TICKS_PER_SECOND", &TICKS_PER_SECOND),
    ];
    let header = "// Generated from the Rust constants by protocol/tests/protocol/constants.rs. Do not edit.\n";
    let lines = constants.map(|(name, value)| format!("export const {name} = {value};\n"));
    assert_current("web-client/src/generated/constants.ts", (header.to_owned() + &lines.concat()).as_bytes());
}
