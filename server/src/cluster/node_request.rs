//! Requests to the node that holds a room, or to a lightly loaded one that then takes the room.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_protocol::msgpack::{decode, encode};
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::{Caller, SceneSource};
use bytes::Bytes;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::rpc::{self, RpcError};
use super::{Cluster, link};
use crate::directory::{Export, RoomDirectory, Seed};
use crate::local::MainRoom;
use crate::nats::lease::NodeId;
use crate::nats::timing::{QUERY_TIMEOUT, REQUEST_TIMEOUT};
use crate::store::StoreError;
use crate::store::jetstream::Ownership;
use crate::{errors, nats};

const RETRY_PAUSE: Duration = Duration::from_millis(50);

/// A call of the receiving node's [`RoomDirectory`], or one of the two that only nodes make.
#[derive(Serialize, Deserialize)]
pub enum NodeRequest {
    Open(Option<String>),
    Create(Seed, Option<IpAddr>),
    Delete(String),
    ReplaceScene(Caller, SceneSource),
    Command(Caller, Command),
    Export(Caller, Export),
    /// Starts a link on subjects under this one, and returns the room's [`Ownership::incarnation`].
    Link(String),
    SetUpMain(MainRoom),
}

impl NodeRequest {
    fn is_idempotent(&self) -> bool {
        match self {
            Self::Open(_) | Self::Export(..) | Self::SetUpMain(_) => true,
            Self::Create(..) | Self::Delete(_) | Self::ReplaceScene(..) | Self::Command(..) | Self::Link(_) => false,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    room: RoomId,
    /// The room's epoch when the request was sent.
    epoch: u64,
    request: NodeRequest,
}

fn subject(node: NodeId) -> String {
    format!("ballroom.node.{node}")
}

impl Cluster {
    /// Waits out a change of node. A request that may have been carried out is sent again only if it is idempotent.
    pub(super) async fn send<T: DeserializeOwned>(&self, room: &RoomId, request: NodeRequest) -> Result<T, Refused> {
        let deadline = Instant::now() + REQUEST_TIMEOUT;
        let mut envelope = Envelope { room: room.clone(), epoch: 0, request };
        while Instant::now() < deadline {
            nats::is_connected(&self.client).then_some(()).ok_or_else(errors::no_nats)?;
            match self.try_to_send(&mut envelope).await {
                Err(refused) if refused.code == ErrorCode::Elsewhere => tokio::time::sleep(RETRY_PAUSE).await,
                Err(refused) if refused.code == ErrorCode::Interrupted && envelope.request.is_idempotent() => {}
                response => return decode(&response?).map_err(misunderstood),
            }
        }
        Err(errors::unavailable())
    }

    /// `elsewhere` means that nothing was done.
    async fn try_to_send(&self, envelope: &mut Envelope) -> Result<Bytes, Refused> {
        let Ownership { holder, epoch, .. } = self.find_owner(&envelope.room, &envelope.request).await?;
        envelope.epoch = epoch;
        let node = self.peers.choose(holder).ok_or_else(errors::elsewhere)?;
        match rpc::call(&self.client, subject(node), encode(envelope)).await {
            Ok(response) => decode(&response).map_err(misunderstood)?,
            Err(RpcError::NotDelivered) => Err(errors::elsewhere()),
            Err(RpcError::NoResponse) => Err(errors::interrupted()),
        }
    }

    async fn find_owner(&self, room: &RoomId, request: &NodeRequest) -> Result<Ownership, Refused> {
        if let NodeRequest::Create(..) = request {
            return Ok(Ownership::default());
        }
        let found = tokio::time::timeout(QUERY_TIMEOUT, self.store.manifests.ownership(room)).await;
        let is_set_up = matches!(request, NodeRequest::SetUpMain(_));
        match found.map_err(|_| errors::elsewhere())? {
            Ok(Some(ownership)) => Ok(ownership),
            Ok(None) | Err(StoreError::Record(_)) if is_set_up => Ok(Ownership::default()),
            // It is missing only while it is being replaced.
            Ok(None) if room.is_main() => Err(errors::elsewhere()),
            Ok(None) => Err(errors::no_such_room(room)),
            Err(error) => Err(error.not_loaded()),
        }
    }

    pub(super) async fn serve_requests(self: &Arc<Self>, node: NodeId) -> anyhow::Result<()> {
        let mut requests = self.client.subscribe(subject(node)).await?;
        while let Some(request) = requests.next().await {
            let cluster = self.clone();
            self.services.tasks.spawn(async move {
                let work = async |envelope: Bytes| encode(&cluster.serve(node, &envelope).await.map(Bytes::from));
                rpc::respond(&cluster.client, request, work).await
            });
        }
        Ok(())
    }

    async fn serve(&self, node: NodeId, envelope: &[u8]) -> Result<Vec<u8>, Refused> {
        let Envelope { room, epoch, request } = decode(envelope).map_err(misunderstood)?;
        let held = || self.store.manifests.held_as(&room);
        // A machine that was suspended has a clock that stood still, and believes in its lease.
        if held().is_some_and(|ours| ours.epoch < epoch) {
            self.lease.forfeit(node);
        }
        if self.lease.holder() != Some(node) || self.leaving.is_cancelled() {
            return Err(errors::elsewhere());
        }
        let local = &self.local;
        Ok(match request {
            NodeRequest::Open(key) => encode(&local.open(&room, key).await?),
            NodeRequest::Create(seed, creator) => encode(&local.create(&room, seed, creator).await?),
            NodeRequest::Delete(key) => encode(&local.delete(&room, key).await?),
            NodeRequest::ReplaceScene(caller, source) => encode(&local.replace_scene(&room, caller, source).await?),
            NodeRequest::Command(caller, command) => encode(&local.command(&room, caller, command).await?),
            NodeRequest::Export(caller, export) => encode(&local.export(&room, caller, export).await?),
            NodeRequest::Link(subjects) => {
                link::start(local.handle(&room).await?, &subjects, self).await?;
                encode(&held().ok_or_else(errors::elsewhere)?.incarnation)
            }
            NodeRequest::SetUpMain(main) => encode(&local.set_up_main(main).await?),
        })
    }
}

fn misunderstood(cause: impl std::fmt::Display) -> Refused {
    ErrorCode::Internal.because(format_args!("two nodes do not understand each other: {cause}"))
}
