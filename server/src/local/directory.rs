//! What each call of a [`RoomDirectory`] does to a room in this process.

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::{Caller, CommandResult, Input, KeyHash, SceneSource, read_meta};
use bytes::Bytes;

use super::{LocalDirectory, export, origin_of};
use crate::directory::{Export, Health, RoomDirectory, RoomEndpoint, Seed};
use crate::random;
use crate::store::{Change, StoreError};

#[async_trait]
impl RoomDirectory for LocalDirectory {
    fn health(&self) -> Result<Health, Refused> {
        Ok(if self.environment.store.is_failing() { Health::NotSaving } else { Health::Ok })
    }

    async fn connect(self: Arc<Self>, id: &RoomId) -> Result<Arc<dyn RoomEndpoint>, Refused> {
        Ok(self.handle(id).await?)
    }

    async fn open(&self, id: &RoomId, key: Option<String>) -> Result<(), Refused> {
        let room = self.handle(id).await?;
        key.map_or(Ok(()), |key| room.check_key(&key))
    }

    async fn create(&self, id: &RoomId, seed: Seed, creator: Option<IpAddr>) -> Result<String, Refused> {
        let (permit, key) = (self.permit(id)?, random::key());
        let (room, cpu, creation) = self.build(id, KeyHash::of(&key), seed, creator).await?;
        let _guard = self.lock(id).await?;
        self.environment.store.write(id, creation).await.map_err(StoreError::not_saved)?;
        self.count_storage(&cpu.account).await;
        self.install(room, cpu, permit).start();
        tracing::debug!(room = %id, "room created");
        Ok(key)
    }

    async fn delete(&self, id: &RoomId, key: String) -> Result<(), Refused> {
        let _guard = self.lock(id).await?;
        let stored = self.stored(id).await;
        let creator = stored.as_ref().ok().and_then(|stored| stored.creator.as_ref()?.parse().ok());
        match stored {
            Err(refused) if refused.code != ErrorCode::Internal => Err(refused),
            // The operator can delete even a room that cannot be read.
            _ if self.environment.services.is_operator_key(&key) => Ok(()),
            stored => stored
                .and_then(|stored| read_meta(&stored.save).map_err(|error| StoreError::from(error).not_loaded()))
                .and_then(|meta| meta.host_key.check(&key, None)),
        }
        .inspect_err(|_| self.release(id))?;
        if id.is_main() {
            return Err(ErrorCode::Forbidden.because("the room main always exists; reset it instead"));
        }
        let loaded = self.loaded.lock().remove(id);
        if let Some(room) = loaded {
            let reason = ErrorCode::NoSuchRoom.because("the host has deleted this room");
            // It fails only if the room has ended already.
            let _ = room.handle.call(|request| Input::Stop { request, reason, saves: false }).await;
        }
        self.environment.store.write(id, Change::Delete).await.map_err(StoreError::not_saved)?;
        self.count_storage(&self.environment.services.accounts.at(creator)).await;
        Ok(())
    }

    async fn replace_scene(&self, id: &RoomId, caller: Caller, source: SceneSource) -> Result<(), Refused> {
        let room = self.handle(id).await?;
        room.check_key(&caller.key.unwrap_or_default())?;
        let account = self.environment.services.accounts.at(caller.address);
        let (origin, limits) = (origin_of(caller.address), room.world_limits);
        let (scene, source) = account.run_blocking(move || Ok((source.read_from(origin, &limits)?, source))).await?;
        room.call(|request| Input::ReplaceScene(request, source, scene.into(), origin)).await.map(drop)
    }

    async fn command(&self, id: &RoomId, caller: Caller, command: Command) -> CommandResult {
        self.handle(id).await?.call(|request| Input::Command(request, caller, command)).await
    }

    async fn export(&self, id: &RoomId, caller: Caller, export: Export) -> Result<Bytes, Refused> {
        let account = self.environment.services.accounts.at(caller.address);
        export::run(&*self.handle(id).await?, export, caller.key, &account).await
    }
}
