//! The constants that the viewer shares with the server.

use ballroom_protocol::{TICKS_PER_SECOND, message::PROTOCOL_VERSION};

use crate::generated::assert_current;

#[test]
fn the_generated_constants_are_current() {
    let constants = [("PROTOCOL_VERSION", PROTOCOL_VERSION), ("TICKS_PER_SECOND", TICKS_PER_SECOND)];
    let header = "// Generated from the Rust constants by protocol/tests/protocol/constants.rs. Do not edit.\n";
    let lines = constants.map(|(name, value)| format!("export const {name} = {value};\n"));
    assert_current("web-client/src/generated/constants.ts", (header.to_owned() + &lines.concat()).as_bytes());
}
