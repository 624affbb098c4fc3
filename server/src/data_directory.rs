//! The files under `--data`.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::Write;
use std::path::Path;

use anyhow::Context;

use crate::random;
use crate::store::{SqliteStore, StorageQuota};

pub const KEY_FILE: &str = "host-key";
const STORE_FILE: &str = "rooms.sqlite";

/// With no directory, the store is in memory.
pub fn open_store(directory: Option<&Path>, quota: StorageQuota) -> anyhow::Result<SqliteStore> {
    let Some(directory) = directory else { return Ok(SqliteStore::open(None, quota)?) };
    create(directory)?;
    let file = directory.join(STORE_FILE);
    let store = SqliteStore::open(Some(&file), quota);
    let store = store.with_context(|| format!("cannot open the store {}", file.display()))?;
    // It holds the secrets that sign players' tokens. A new store has none yet.
    #[cfg(unix)]
    for file in [file.with_extension("sqlite-wal"), file].iter().filter(|file| file.exists()) {
        if let Err(error) = fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600)) {
            tracing::warn!(%error, "cannot make {} private", file.display());
        }
    }
    Ok(store)
}

/// The host key of `main`, which is made the first time.
pub fn host_key(directory: &Path) -> anyhow::Result<String> {
    create(directory)?;
    let file = directory.join(KEY_FILE);
    let read_or_make = || {
        let mut opened = open_private(&file)?;
        if fs::read_to_string(&file)?.trim().is_empty() {
            writeln!(opened, "{}", random::key())?;
        }
        std::io::Result::Ok(fs::read_to_string(&file)?.trim().to_owned())
    };
    read_or_make().with_context(|| format!("cannot keep the host key in {}", file.display()))
}

/// Opens a file for appending. If it is new, only its owner can read it.
fn open_private(file: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(file)
}

fn create(directory: &Path) -> anyhow::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory).with_context(|| {
        format!("cannot make the directory {}; choose another with --data, or use --data none", directory.display())
    })
}
