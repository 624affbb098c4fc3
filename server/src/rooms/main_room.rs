//! Sets up the room `main` when a server starts.

use ballroom_protocol::message::Refused;
use serde::{Deserialize, Serialize};

use super::{Rooms, stop};
use crate::keys::KeyHash;
use crate::refusal::{self, Code, not_saved, unreadable};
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
        let _moving = self.lock().await?;
        let (id, store) = (RoomId::main(), &self.services.store);
        let load = async || store.load(&id).await.map_err(unreadable);
        let mut stored = load().await?;
        let saved = stored.as_ref().map(room::decode_charter).transpose()?;
        let digest =
            scene.as_ref().map(|source| room::read_scene(source).map(|scene| room::scene_digest(source, &scene)));
        let digest = digest.transpose()?;
        let resumes = saved.as_ref().is_some_and(|saved| digest.is_none_or(|digest| digest == saved.scene_digest));
        let kept_key = saved.map(|saved| saved.host_key).filter(|kept| !replaces_key || kept.matches(&key));
        let host_key = kept_key.clone().unwrap_or_else(|| KeyHash::of(&key));

        // In a cluster it may be running already.
        let running = self.loaded.lock().get(&id).map(|room| room.handle.clone()).filter(|room| !room.has_ended());
        if let Some(running) = running {
            if resumes && kept_key.is_some() {
                return Ok(host_key);
            }
            self.loaded.lock().remove(&id);
            stop(&running).await?;
            stored = load().await?;
        }

        let is_saved = stored.is_some();
        if let Some(stored) = stored.filter(|_| resumes) {
            let advice = "main cannot be resumed; another --scene would archive it and start afresh";
            let mut room = self.restore(&id, stored).await.map_err(|refused| explain(advice, refused))?;
            room.charter.host_key = host_key.clone();
            if kept_key.is_none() {
                store
                    .write(&id, room.first_save())
                    .await
                    .map_err(|error| explain("the new host key", not_saved(error)))?;
            }
            self.install(room);
            return Ok(host_key);
        }

        let operator = self.services.visitors.at(None);
        let (room, creation) = self.build(&id, host_key.clone(), scene.unwrap_or_default(), operator).await?;
        if is_saved {
            let archive = RoomId::random("main-");
            let renamed = store.write(&id, Change::Rename(archive.clone())).await;
            renamed.map_err(|error| explain("the old main cannot be archived", not_saved(error)))?;
            tracing::info!("the scene has changed; the old main is kept at /r/{archive}");
        }
        store.write(&id, creation).await.map_err(|error| match error {
            // Another node was quicker, so it is the one to ask.
            StoreError::Taken => refusal::restarting(),
            error => explain("the room main", not_saved(error)),
        })?;
        self.install(room);
        Ok(host_key)
    }
}

fn explain(context: &str, refused: Refused) -> Refused {
    Code::Internal.because(format_args!("{context}: {}", refused.message))
}
