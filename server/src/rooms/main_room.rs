//! Sets up the room `main` when a server starts.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use serde::{Deserialize, Serialize};

use super::{Rooms, stop};
use crate::keys::KeyHash;
use crate::refusal::{self, not_saved, unreadable};
use crate::room::{self, RoomId};
use crate::source::SceneSource;
use crate::store::{Change, StoreError};

/// What a server was told about `main`.
#[derive(Clone, Serialize, Deserialize)]
pub struct MainRoom {
    pub scene: Option<SceneSource>,
    pub key: String,
    /// Whether the key takes the place of the one that the saved room has.
    pub replaces_key: bool,
}

impl Rooms {
    /// Resumes the saved `main`, unless the scene is not the one that it was made from: then the saved room is kept
    /// under a new id, and `main` starts afresh. Its time does not run until a request names it. Answers with its key.
    pub async fn set_up_main(&self, MainRoom { scene, key, replaces_key }: MainRoom) -> Result<KeyHash, Refused> {
        let id = RoomId::main();
        let _moving = self.lock(&id).await?;
        let Some(mut stored) = self.services.store.load(&id).await.map_err(unreadable)? else {
            return self.start_main(scene, KeyHash::of(&key), false).await;
        };
        let saved = room::decode_charter(&stored)?;
        let is_new_scene = match &scene {
            Some(source) => room::scene_digest(source, &room::read_scene(source)?) != saved.scene_digest,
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
            stop(&running).await?;
            stored = self.stored(&id).await?;
        }
        if is_new_scene {
            return self.start_main(scene, host_key, true).await;
        }

        let advice = "main cannot be resumed; another --scene would archive it and start afresh";
        let mut room = self.restore(&id, stored).await.map_err(|refused| explain(advice, refused))?;
        if is_new_key {
            room.charter.host_key = host_key.clone();
            let written = self.services.store.write(&id, room.first_save()).await;
            written.map_err(|error| explain("the new host key", not_saved(error)))?;
        }
        self.install(room, self.find_place(&id)?);
        Ok(host_key)
    }

    async fn start_main(&self, scene: Option<SceneSource>, key: KeyHash, archives: bool) -> Result<KeyHash, Refused> {
        let (id, store, operator) = (RoomId::main(), &self.services.store, self.services.visitors.at(None));
        let (room, creation) = self.build(&id, key.clone(), scene.unwrap_or_default(), operator).await?;
        if archives {
            let archive = RoomId::random("main-");
            let renamed = store.write(&id, Change::Rename(archive.clone())).await;
            renamed.map_err(|error| explain("the old main cannot be archived", not_saved(error)))?;
            tracing::info!("the scene has changed; the old main is kept at /r/{archive}");
        }
        store.write(&id, creation).await.map_err(|error| match error {
            // Another node was quicker, so it is the one to ask.
            StoreError::Taken => refusal::elsewhere(),
            error => explain("the room main", not_saved(error)),
        })?;
        self.install(room, self.find_place(&id)?);
        Ok(key)
    }
}

fn explain(context: &str, refused: Refused) -> Refused {
    ErrorCode::Internal.because(format_args!("{context}: {}", refused.message))
}
