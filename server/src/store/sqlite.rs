//! Rooms in one SQLite file, or in memory.

use std::path::Path;
use std::time::Duration;

use ballroom_protocol::RoomId;
use ballroom_protocol::msgpack::RecordError;
use ballroom_room::VersionChanges;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, params};

use super::quota::charge_for;
use super::{Change, Storage, StorageQuota, StoreError, StoredRoom};

/// "BALL", which marks a database as ours.
const APPLICATION_ID: u32 = 0x4241_4c4c;

/// The version of the tables below. Each save carries a version of its own.
const FORMAT: u32 = 1;

/// Reading this much takes about 25 ms. A bigger store is read through only after a crash.
const ALWAYS_CHECKED_BYTES: u64 = 64 << 20;

const TABLES: &str = "
    CREATE TABLE rooms (id TEXT PRIMARY KEY, creator TEXT, charge INTEGER NOT NULL);
    CREATE INDEX rooms_by_creator ON rooms (creator, charge);
    CREATE TABLE parts (
        number INTEGER PRIMARY KEY,
        room TEXT NOT NULL REFERENCES rooms ON UPDATE CASCADE ON DELETE CASCADE,
        kind TEXT NOT NULL CHECK (kind IN ('scene', 'save', 'edit')),
        checksum INTEGER NOT NULL,
        bytes BLOB NOT NULL);
    CREATE INDEX parts_by_room ON parts (room, kind);";

/// A store of the first releases lacks this table, and gains it when it is opened.
const VERSIONS_TABLE: &str = "
    CREATE TABLE IF NOT EXISTS versions (
        room TEXT NOT NULL REFERENCES rooms ON UPDATE CASCADE ON DELETE CASCADE,
        number INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (room, number));";

const ROOM_BYTES: &str = "SELECT (SELECT sum(length(bytes)) FROM parts WHERE room = ?1)
    + (SELECT coalesce(sum(length(bytes)), 0) FROM versions WHERE room = ?1)";

const USAGE: &str = "SELECT coalesce(sum(charge), 0) FROM rooms WHERE creator = ?";

pub struct SqliteStore {
    database: Connection,
    quota: StorageQuota,
}

impl SqliteStore {
    /// Opens or creates the file and locks it. With no file, rooms last only as long as the process.
    pub fn open(file: Option<&Path>, quota: StorageQuota) -> Result<Self, StoreError> {
        // A clean stop leaves no write-ahead log.
        let has_crashed = file.is_some_and(|file| file.with_extension("sqlite-wal").exists());
        let is_big = file.and_then(|file| file.metadata().ok()).is_some_and(|file| file.len() > ALWAYS_CHECKED_BYTES);
        let database = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        database.busy_timeout(Duration::ZERO)?;
        database.pragma_update(None, "locking_mode", "exclusive")?;
        // Closing folds the log into the file and deletes it. A store that is refused must keep both as they are.
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_crashed)?;
        let is_new = inspect(&database, has_crashed || !is_big)?;
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        // On macOS a plain fsync leaves the write in the drive's cache.
        database.pragma_update(None, "fullfsync", true)?;
        database.execute_batch("PRAGMA journal_mode = wal; PRAGMA synchronous = full; PRAGMA foreign_keys = on")?;
        // Otherwise each big save is also journalled in a file somewhere else.
        database.pragma_update(None, "temp_store", "memory")?;
        let set_up = format!("{TABLES} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};");
        database.execute_batch(&format!(
            "BEGIN EXCLUSIVE; {} {VERSIONS_TABLE} COMMIT",
            if is_new { &set_up } else { "" }
        ))?;

        let page_bytes: i64 = database.pragma_query_value(None, "page_size", |row| row.get(0))?;
        database.pragma_update(None, "max_page_count", quota.total as i64 / page_bytes)?;
        Ok(Self { database, quota })
    }

    /// The outer error means that no change was made; an inner one, that this change was declined.
    fn transact(&self, changes: &[(RoomId, Change)]) -> rusqlite::Result<Vec<Result<(), StoreError>>> {
        let transaction = self.database.unchecked_transaction()?;
        let results = changes.iter().map(|(room, change)| self.attempt(room.as_str(), change));
        let results = results.collect::<Result<_, _>>()?;
        transaction.commit()?;
        Ok(results)
    }

    /// Makes a change, or leaves everything as it was.
    fn attempt(&self, room: &str, change: &Change) -> rusqlite::Result<Result<(), StoreError>> {
        self.execute("SAVEPOINT change", [])?;
        let result = self.apply(room, change)?;
        if result.is_err() {
            self.execute("ROLLBACK TO change", [])?;
        }
        self.execute("RELEASE change", [])?;
        Ok(result)
    }

    fn apply(&self, room: &str, change: &Change) -> rusqlite::Result<Result<(), StoreError>> {
        match change {
            Change::Create { creator, scene, save } => {
                if self.execute("INSERT OR IGNORE INTO rooms VALUES (?, ?, 0)", params![room, creator])? == 0 {
                    return Ok(Err(StoreError::Taken));
                }
                self.save(room, Some(scene), save, None)?;
                let used = creator.as_deref().map_or(Ok(0), |creator| self.number(USAGE, creator))?;
                return Ok(self.quota.check_new_room(used));
            }
            Change::Save { scene, save, versions } => self.save(room, scene.as_deref(), save, versions.as_ref())?,
            Change::Append(edit) => self.add_part(room, "edit", edit)?,
            Change::Rename(new) => self.execute("UPDATE rooms SET id = ? WHERE id = ?", [new.as_str(), room])?,
            Change::Delete => self.execute("DELETE FROM rooms WHERE id = ?", [room])?,
            Change::Release => 0,
        };
        Ok(Ok(()))
    }

    fn save(
        &self,
        room: &str,
        scene: Option<&[u8]>,
        save: &[u8],
        versions: Option<&VersionChanges>,
    ) -> rusqlite::Result<usize> {
        self.execute("DELETE FROM parts WHERE room = ? AND (kind <> 'scene' OR ?)", params![room, scene.is_some()])?;
        if let Some(scene) = scene {
            self.add_part(room, "scene", scene)?;
        }
        self.add_part(room, "save", save)?;
        if let Some(VersionChanges { added, kept }) = versions {
            let mut select = self.database.prepare_cached("SELECT number FROM versions WHERE room = ?")?;
            let stored: Vec<u32> = select.query_map([room], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for number in stored.iter().filter(|number| !kept.contains(number)) {
                self.execute("DELETE FROM versions WHERE room = ? AND number = ?", params![room, number])?;
            }
            for (number, bytes) in added {
                let values = params![room, number, crc32fast::hash(bytes), bytes];
                self.execute("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?)", values)?;
            }
        }

        let charge = charge_for(self.number(ROOM_BYTES, room)?);
        self.execute("UPDATE rooms SET charge = ?1 WHERE id = ?2 AND charge <> ?1", params![charge as i64, room])
    }

    fn add_part(&self, room: &str, kind: &str, bytes: &[u8]) -> rusqlite::Result<usize> {
        self.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?)", params![room, kind, crc32fast::hash(bytes), bytes])
    }

    fn read(&self, room: &RoomId) -> Result<Option<StoredRoom>, StoreError> {
        let room = room.as_str();
        let found = self.database.query_one("SELECT creator FROM rooms WHERE id = ?", [room], |row| row.get(0));
        let Some(creator) = found.optional()? else { return Ok(None) };
        let only = |kind| self.parts(room, kind)?.pop().ok_or(StoreError::damaged(format!("its {kind} is missing")));
        Ok(Some(StoredRoom {
            creator,
            scene: only("scene")?,
            save: only("save")?,
            edits: self.parts(room, "edit")?,
            unsaved_runs: 0,
        }))
    }

    fn parts(&self, room: &str, kind: &str) -> Result<Vec<Vec<u8>>, StoreError> {
        let select = "SELECT checksum, bytes FROM parts WHERE room = ? AND kind = ? ORDER BY number";
        self.database.prepare_cached(select)?.query_and_then([room, kind], |row| verified(row, kind))?.collect()
    }

    fn execute(&self, sql: &str, values: impl Params) -> rusqlite::Result<usize> {
        self.database.prepare_cached(sql)?.execute(values)
    }

    fn number(&self, sql: &str, parameter: &str) -> rusqlite::Result<usize> {
        self.database.prepare_cached(sql)?.query_one([parameter], |row| row.get(0)).map(|number: i64| number as usize)
    }
}

impl Storage for SqliteStore {
    fn load(&mut self, rooms: &[RoomId]) -> Vec<Result<Option<StoredRoom>, StoreError>> {
        rooms.iter().map(|room| self.read(room)).collect()
    }

    fn load_version(&mut self, room: &RoomId, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        let mut select = self.database.prepare("SELECT checksum, bytes FROM versions WHERE room = ? AND number = ?")?;
        select.query_and_then(params![room.as_str(), number], |row| verified(row, "version"))?.next().transpose()
    }

    fn usage(&mut self, creator: &str) -> Result<usize, StoreError> {
        Ok(self.number(USAGE, creator)?)
    }

    fn write(&mut self, changes: &[(RoomId, Change)]) -> Vec<Result<(), StoreError>> {
        match self.transact(changes) {
            Ok(results) => results,
            // One save that does not fit must not take a small edit, or the deletion that makes room, down with it.
            Err(_) if changes.len() > 1 => changes.chunks(1).flat_map(|change| self.write(change)).collect(),
            Err(error) => vec![Err(error.into())],
        }
    }
}

/// The bytes of a row that holds a checksum and bytes.
fn verified(row: &Row, kind: &str) -> Result<Vec<u8>, StoreError> {
    let (checksum, bytes): (u32, Vec<u8>) = row.try_into()?;
    let is_intact = crc32fast::hash(&bytes) == checksum;
    is_intact.then_some(bytes).ok_or_else(|| StoreError::damaged(format!("its {kind} fails its checksum")))
}

/// Checks, without writing, that the database is one that we may write to. Returns whether it is empty.
fn inspect(database: &Connection, reads_it_all: bool) -> Result<bool, StoreError> {
    let number = |name| database.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    if number("schema_version")? == 0 {
        return Ok(true);
    }
    if number("application_id")? != APPLICATION_ID {
        return Err(StoreError::damaged("it is not a Ballroom store"));
    }
    let format = number("user_version")?;
    if format > FORMAT {
        return Err(RecordError::Newer(format).into());
    }
    if !reads_it_all {
        return Ok(false);
    }
    let verdict: String = database.query_one("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(false) } else { Err(StoreError::damaged(verdict)) }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::InUse,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::damaged(error),
            _ => Self::Failed(error.to_string()),
        }
    }
}
