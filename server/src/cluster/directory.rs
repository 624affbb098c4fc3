//! The cluster as a [`RoomDirectory`]: each call goes to the local directory of the node that holds the room.

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use ballroom_protocol::RoomId;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_room::{Caller, CommandResult, SceneSource};
use bytes::Bytes;

use super::Cluster;
use super::node_request::NodeRequest;
use crate::directory::{Export, Health, RoomDirectory, RoomEndpoint, Seed};
use crate::{errors, nats};

#[async_trait]
impl RoomDirectory for Cluster {
    fn health(&self) -> Result<Health, Refused> {
        let is_member = nats::is_connected(&self.client) && self.lease.holder().is_some();
        if is_member { self.local.health() } else { Err(errors::no_nats()) }
    }

    async fn connect(self: Arc<Self>, id: &RoomId) -> Result<Arc<dyn RoomEndpoint>, Refused> {
        Ok(self.relay(id))
    }

    async fn open(&self, id: &RoomId, key: Option<String>) -> Result<(), Refused> {
        self.send(id, NodeRequest::Open(key)).await
    }

    async fn create(&self, id: &RoomId, seed: Seed, creator: Option<IpAddr>) -> Result<String, Refused> {
        self.send(id, NodeRequest::Create(seed, creator)).await
    }

    async fn delete(&self, id: &RoomId, key: String) -> Result<(), Refused> {
        self.send(id, NodeRequest::Delete(key)).await
    }

    async fn replace_scene(&self, id: &RoomId, caller: Caller, source: SceneSource) -> Result<(), Refused> {
        self.send(id, NodeRequest::ReplaceScene(caller, source)).await
    }

    async fn command(&self, id: &RoomId, caller: Caller, command: Command) -> CommandResult {
        self.send(id, NodeRequest::Command(caller, command)).await
    }

    async fn export(&self, id: &RoomId, caller: Caller, export: Export) -> Result<Bytes, Refused> {
        self.send(id, NodeRequest::Export(caller, export)).await
    }
}
