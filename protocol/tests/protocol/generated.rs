//! Files that are made from the Rust source and committed, so that the viewer builds and is tested without it.

use std::path::Path;

/// Checks that the file at `path`, from the repository's root, holds `wanted`. With `UPDATE_GENERATED` set, writes it.
pub fn assert_current(path: &str, wanted: &[u8]) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&file, wanted).unwrap();
    }
    assert!(
        std::fs::read(&file).unwrap() == wanted,
        "{path} is out of date; run UPDATE_GENERATED=1 cargo test -p ballroom-protocol generated"
    );
}
