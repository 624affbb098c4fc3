//! Each built-in scene gives the same bits on every platform. After a change that is meant to alter them, run:
//!
//!     UPDATE_GENERATED=1 cargo test -p ballroom-world golden

use ballroom_world::builtin_names;

use crate::soak::soak;

/// Two seconds with players, so that hands, keys, rockets and figures are covered too.
const TICKS: u32 = 120;

#[test]
fn the_golden_hashes_are_unchanged() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden-hashes.txt");
    let lines: Vec<_> = builtin_names().map(|name| format!("{:016x} {name}", soak(name, TICKS).world.hash())).collect();
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(file, lines.join("\n") + "\n").unwrap();
    }
    let golden = std::fs::read_to_string(file).unwrap();
    assert_eq!(golden.lines().collect::<Vec<_>>(), lines, "see the top of this test's file");
}
