//! Sets up the room `main` when a server starts.

use std::time::SystemTime;

use ballroom_protocol::message::Refused;
use ballroom_protocol::msgpack::RecordError;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::{KeyHash, Origin, SceneSource, read_meta};
use serde::{Deserialize, Serialize};

use super::LocalDirectory;
use crate::directory::Seed;
use crate::store::{Change, StoreError, StoredRoom};
use crate::{errors, random};

/// What a server was told about `main`.
#[derive(Clone, Serialize, Deserialize)]
pub struct MainRoom {
    pub scene: Option<SceneSource>,
    pub key: String,
    /// Whether the key takes the place of the one that the saved room has.
    pub replaces_key: bool,
}

impl LocalDirectory {
    /// Resumes the saved `main`. If that is damaged, or was made from another scene, it is archived under a new id and
    /// `main` starts afresh. Its time does not run until a request names it. Returns the hash of its key.
    pub async fn set_up_main(&self, MainRoom { scene, key, replaces_key }: MainRoom) -> Result<KeyHash, Refused> {
        let (id, store) = (RoomId::main(), &self.environment.store);
        let _guard = self.lock(&id).await?;
        // In a cluster it may be running already.
        let running = self.loaded.lock().get(&id).map(|room| room.handle.clone()).filter(|room| !room.has_ended());

        let read = |stored: StoredRoom| Ok((read_meta(&stored.save)?, stored));
        let (saved, mut stored) = match (store.load(&id).await.and_then(|found| found.map(read).transpose()), &running)
        {
            (Ok(Some(found)), _) => found,
            (Ok(None), _) => return self.start_main(scene, KeyHash::of(&key), None).await,
            // Its next save mends the stored copy.
            (Err(StoreError::Record(_)), Some(running)) => return Ok(running.host_key().clone()),
            (Err(StoreError::Record(error @ RecordError::Newer(_))), None) => {
                tracing::error!("main is left as it is, and cannot be used: {error}");
                self.release(&id);
                return Ok(KeyHash::of(&key));
            }
            (Err(error @ StoreError::Record(_)), None) => {
                return self.replace_unreadable_main(scene, KeyHash::of(&key), error.not_loaded()).await;
            }
            (Err(error), _) => return Err(error.not_loaded()),
        };
        let limits = self.environment.services.limits.for_world(true);
        let digest = scene.as_ref().map(|source| Ok(source.digest(&source.read_from(Origin::Operator, &limits)?)));
        let is_new_scene = digest.transpose()?.is_some_and(|digest: String| digest != saved.scene_digest);
        let is_new_key = replaces_key && !saved.host_key.matches(&key);
        let host_key = if is_new_key { KeyHash::of(&key) } else { saved.host_key };

        if let Some(running) = running {
            if !is_new_scene && !is_new_key {
                return Ok(host_key);
            }
            self.loaded.lock().remove(&id);
            running.save_and_stop().await?;
            stored = self.stored(&id).await?;
        }
        if is_new_scene {
            return self.start_main(scene, host_key, Some("the scene has changed")).await;
        }

        let (mut room, cpu) = match self.restore(&id, stored).await {
            Ok(restored) => restored,
            Err(refused) => return self.replace_unreadable_main(scene, host_key, refused).await,
        };
        if is_new_key {
            room.set_host_key(host_key.clone());
            let save = Change::Save { scene: None, save: room.encode_save(SystemTime::now()), versions: None };
            store.write(&id, save).await.map_err(|error| explain("the new host key", error))?;
        }
        self.install(room, cpu, self.permit(&id)?);
        Ok(host_key)
    }

    /// The server starts even if this fails, since its other rooms may be sound.
    async fn replace_unreadable_main(
        &self,
        scene: Option<SceneSource>,
        key: KeyHash,
        cause: Refused,
    ) -> Result<KeyHash, Refused> {
        tracing::error!("main starts afresh, because {}", cause.message);
        match self.start_main(scene, key.clone(), Some("it cannot be read")).await {
            Err(refused) if refused.code == ErrorCode::Internal => {
                tracing::error!("main cannot be used: {}", refused.message);
                self.release(&RoomId::main());
                Ok(key)
            }
            started => started,
        }
    }

    /// With a `reason_to_archive`, the stored `main` is first kept under a new id.
    async fn start_main(
        &self,
        scene: Option<SceneSource>,
        key: KeyHash,
        reason_to_archive: Option<&str>,
    ) -> Result<KeyHash, Refused> {
        let (id, store) = (RoomId::main(), &self.environment.store);
        let (room, cpu, creation) = self.build(&id, key.clone(), Seed::Scene(scene.unwrap_or_default()), None).await?;
        if let Some(reason) = reason_to_archive {
            let archive = random::room_id("main-");
            let renamed = store.write(&id, Change::Rename(archive.clone())).await;
            renamed.map_err(|error| explain("the old main cannot be archived", error))?;
            tracing::info!("{reason}; the old main is kept at /r/{archive}");
        }
        store.write(&id, creation).await.map_err(|error| match error {
            // Another node was quicker, so it is the one to ask.
            StoreError::Taken => errors::elsewhere(),
            error => explain("the room main", error),
        })?;
        self.install(room, cpu, self.permit(&id)?);
        Ok(key)
    }
}

fn explain(context: &str, error: StoreError) -> Refused {
    ErrorCode::Internal.because(format_args!("{context}: {}", error.not_saved().message))
}
