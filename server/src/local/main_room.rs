//! Sets up the room `main` when a server starts.

use std::time::SystemTime;

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::{KeyHash, SceneSource, read_meta};
use serde::{Deserialize, Serialize};

use super::LocalDirectory;
use crate::store::{Change, StoreError};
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
    /// Resumes the saved `main`, unless the scene is not the one that it was made from: then the saved room is kept
    /// under a new id, and `main` starts afresh. Its time does not run until a request names it. Returns its key.
    pub async fn set_up_main(&self, MainRoom { scene, key, replaces_key }: MainRoom) -> Result<KeyHash, Refused> {
        let id = RoomId::main();
        let _guard = self.lock(&id).await?;
        let Some(mut stored) = self.environment.store.load(&id).await.map_err(StoreError::not_loaded)? else {
            return self.start_main(scene, KeyHash::of(&key), false).await;
        };
        let saved = read_meta(&stored.save)?;
        let is_new_scene = match &scene {
            Some(source) => source.digest(&source.read_or_refuse()?) != saved.scene_digest,
            None => false,
        };
        let is_new_key = replaces_key && !saved.host_key.matches(&key);
        let host_key = if is_new_key { KeyHash::of(&key) } else { saved.host_key };

        // In a cluster it may be running already.
        let running = self.loaded.lock().get(&id).map(|room| room.handle.clone()).filter(|room| !room.has_ended());
        if let Some(running) = running {
            if !is_new_scene && !is_new_key {
                return Ok(host_key);
            }
            self.loaded.lock().remove(&id);
            running.save_and_stop().await?;
            stored = self.stored(&id).await?;
        }
        if is_new_scene {
            return self.start_main(scene, host_key, true).await;
        }

        let advice = "main cannot be resumed; another --scene would archive it and start afresh";
        let (mut room, account) = self.restore(&id, stored).await.map_err(|refused| explain(advice, refused))?;
        if is_new_key {
            room.set_host_key(host_key.clone());
            let save = Change::Save { scene: None, save: room.encode_save(SystemTime::now()) };
            let written = self.environment.store.write(&id, save).await;
            written.map_err(|error| explain("the new host key", error.not_saved()))?;
        }
        self.install(room, account, self.permit(&id)?);
        Ok(host_key)
    }

    async fn start_main(&self, scene: Option<SceneSource>, key: KeyHash, archives: bool) -> Result<KeyHash, Refused> {
        let (id, store, operator) =
            (RoomId::main(), &self.environment.store, self.environment.services.accounts.at(None));
        let (room, creation) = self.build(&id, key.clone(), scene.unwrap_or_default(), &operator).await?;
        if archives {
            let archive = random::room_id("main-");
            let renamed = store.write(&id, Change::Rename(archive.clone())).await;
            renamed.map_err(|error| explain("the old main cannot be archived", error.not_saved()))?;
            tracing::info!("the scene has changed; the old main is kept at /r/{archive}");
        }
        store.write(&id, creation).await.map_err(|error| match error {
            // Another node was quicker, so it is the one to ask.
            StoreError::Taken => errors::elsewhere(),
            error => explain("the room main", error.not_saved()),
        })?;
        self.install(room, operator, self.permit(&id)?);
        Ok(key)
    }
}

fn explain(context: &str, refused: Refused) -> Refused {
    ErrorCode::Internal.because(format_args!("{context}: {}", refused.message))
}
