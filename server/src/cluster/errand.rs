//! Gets something done by the node that holds a room, or by a lightly loaded one that then takes the room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::calls::{self, Failure};
use super::lease::NodeId;
use super::ledger::Whereabouts;
use super::timing::{ASK_AGAIN, ERRAND_PATIENCE};
use super::{Cluster, link, nats};
use crate::http::{App, Forwarded};
use crate::refusal::{self, unreadable};
use crate::room::RoomId;
use crate::rooms::MainRoom;
use crate::store::{decode, encode};

const RETRY_PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Serialize, Deserialize)]
pub enum Errand {
    Open,
    /// Start a link, on subjects under this one, and say which room of that name this is.
    Link(String),
    Http(Forwarded),
    SetUpMain(MainRoom),
}

impl Errand {
    fn is_harmless_twice(&self) -> bool {
        match self {
            Self::Open | Self::SetUpMain(_) => true,
            Self::Link(_) => false,
            Self::Http(request) => request.only_reads(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Order {
    /// `None` for a room that is yet to be created.
    room: Option<RoomId>,
    /// The room's epoch when the order was sent.
    epoch: u64,
    errand: Errand,
}

fn subject(node: NodeId) -> String {
    format!("ballroom.node.{node}")
}

impl Cluster {
    /// Waits out a change of node. What may have been done once is never asked for again, unless that is harmless.
    pub async fn send<T: DeserializeOwned>(&self, room: Option<&RoomId>, errand: &Errand) -> Result<T, Refused> {
        let deadline = Instant::now() + ERRAND_PATIENCE;
        while Instant::now() < deadline {
            nats::is_connected(&self.client).then_some(()).ok_or_else(refusal::no_nats)?;
            match self.try_to_send(room, errand).await {
                Err(refused) if refused.code == ErrorCode::Elsewhere => tokio::time::sleep(RETRY_PAUSE).await,
                Err(refused) if refused.code == ErrorCode::Interrupted && errand.is_harmless_twice() => {}
                outcome => return outcome,
            }
        }
        Err(refusal::unavailable())
    }

    /// `elsewhere` means that nothing was done.
    async fn try_to_send<T: DeserializeOwned>(&self, room: Option<&RoomId>, errand: &Errand) -> Result<T, Refused> {
        let find = async |room| {
            let found = tokio::time::timeout(ASK_AGAIN, self.ledger.manifests.whereabouts(room)).await;
            found.map_err(|_| refusal::elsewhere())?.map_err(unreadable)
        };
        let Whereabouts { holder, epoch, .. } = match room {
            Some(room) => match find(room).await? {
                Some(whereabouts) => whereabouts,
                None if matches!(errand, Errand::SetUpMain(_)) => Whereabouts::default(),
                // It is missing only while it is being replaced.
                None if room.is_main() => return Err(refusal::elsewhere()),
                None => return Err(refusal::no_such_room(room)),
            },
            None => Whereabouts::default(),
        };
        let node = self.peers.choose(holder).ok_or_else(refusal::elsewhere)?;
        let order = Order { room: room.cloned(), epoch, errand: errand.clone() };
        match calls::ask(&self.client, subject(node), encode(&order)).await {
            Ok(answer) => decode(&answer).map_err(misunderstood)?,
            Err(Failure::Unheard) => Err(refusal::elsewhere()),
            Err(Failure::Unanswered) => Err(refusal::interrupted()),
        }
    }

    pub(super) async fn take_errands(self: &Arc<Self>, node: NodeId, app: &Arc<App>) -> anyhow::Result<()> {
        let mut questions = self.client.subscribe(subject(node)).await?;
        while let Some(question) = questions.next().await {
            let (cluster, shared) = (self.clone(), app.clone());
            app.tasks.spawn(async move {
                let work = async |order: Vec<u8>| {
                    let outcome = cluster.carry_out(node, &order, &shared).await;
                    outcome.unwrap_or_else(|refused| encode(&Err::<(), _>(refused)))
                };
                calls::answer(&cluster.client, question, work).await
            });
        }
        Ok(())
    }

    async fn carry_out(&self, node: NodeId, order: &[u8], app: &Arc<App>) -> Result<Vec<u8>, Refused> {
        fn done(answer: impl Serialize) -> Vec<u8> {
            encode(&Ok::<_, ()>(answer))
        }
        let Order { room, epoch, errand } = decode(order).map_err(misunderstood)?;
        let held = || self.ledger.manifests.held_as(room.as_ref()?);
        // A machine that was suspended has a clock that stood still, and believes in its lease.
        if held().is_some_and(|ours| ours.epoch < epoch) {
            self.lease.forfeit(node);
        }
        if self.lease.holder() != Some(node) || self.leaving.is_cancelled() {
            return Err(refusal::elsewhere());
        }
        let open = async || app.rooms.open(room.as_ref().ok_or_else(|| misunderstood("no room is named"))?).await;
        Ok(match errand {
            Errand::Open => done(open().await.map(drop)?),
            Errand::Link(subjects) => {
                link::start(open().await?, &subjects, self, app).await?;
                done(held().ok_or_else(refusal::elsewhere)?.birth)
            }
            Errand::Http(request) => done(request.serve(app).await?),
            Errand::SetUpMain(main) => done(app.rooms.set_up_main(main).await?),
        })
    }
}

fn misunderstood(cause: impl std::fmt::Display) -> Refused {
    ErrorCode::Internal.because(format_args!("two nodes do not understand each other: {cause}"))
}
