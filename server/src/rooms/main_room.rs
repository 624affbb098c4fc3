//! Sets up the room `main` when the server starts.

use anyhow::{Context, anyhow};

use super::Rooms;
use crate::keys::KeyHash;
use crate::room::{self, RoomId};
use crate::source::SceneSource;
use crate::store::Change;

impl Rooms {
    /// Resumes the saved `main`, unless `scene` is not the one that it was made from: then the saved room is kept under
    /// a new id, and `main` starts afresh. Its time does not run until a request names it.
    pub async fn set_up_main(&self, scene: Option<SceneSource>, key: &str) -> anyhow::Result<()> {
        let (id, store) = (RoomId::main(), &self.services.store);
        let stored = store.load(&id).await.context("the room main cannot be loaded")?;
        let plain = |refused: ballroom_protocol::message::Refused| anyhow!(refused.message);
        let is_saved = stored.is_some();

        if let Some(stored) = stored {
            let digest = scene.as_ref().map(|source| source.read().map(|scene| room::scene_digest(source, &scene)));
            let charter = room::decode_charter(&stored).map_err(plain)?;
            if digest.transpose()?.is_none_or(|digest| digest == charter.scene_digest) {
                let advice = "main cannot be resumed; another --scene would archive it and start afresh";
                let mut room = self.restore(&id, stored).await.map_err(plain).context(advice)?;
                room.charter.host_key = KeyHash::of(key);
                if !charter.host_key.matches(key) {
                    store.write(&id, room.first_save()).await.context("the new host key cannot be saved")?;
                }
                self.install(room);
                return Ok(());
            }
        }

        let operator = self.services.visitors.at(None);
        let (room, creation) = self.build(&id, key, scene.unwrap_or_default(), operator).await.map_err(plain)?;
        if is_saved {
            let archive = RoomId::random("main-");
            store.write(&id, Change::Rename(archive.clone())).await.context("the old main cannot be archived")?;
            tracing::info!("the scene has changed; the old main is kept at /r/{archive}");
        }
        store.write(&id, creation).await.context("the room main cannot be saved")?;
        self.install(room);
        Ok(())
    }
}
