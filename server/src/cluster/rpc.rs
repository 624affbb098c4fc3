//! A request and its response, of any size and taking any time, between two nodes.
//!
//! While the response is being worked out, empty messages show that the node is still there.

use async_nats::{Client, Message, StatusCode};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::time::{sleep, timeout};

use crate::nats::chunking::{pack, unpack};
use crate::nats::timing::{CALL_SILENCE, KEEP_ALIVE};

pub enum RpcError {
    /// Nobody was listening, so nothing was done.
    NotDelivered,
    /// The request may or may not have been acted on.
    NoResponse,
}

pub async fn call(client: &Client, subject: String, request: Vec<u8>) -> Result<Bytes, RpcError> {
    let inbox = client.new_inbox();
    let send = async {
        let responses = client.subscribe(inbox.clone()).await.ok()?;
        client.publish_with_reply(subject, inbox, pack(client, &[], request).await?).await.ok().map(|()| responses)
    };
    let mut responses = timeout(CALL_SILENCE, send).await.ok().flatten().ok_or(RpcError::NotDelivered)?;
    loop {
        let message = timeout(CALL_SILENCE, responses.next()).await.ok().flatten().ok_or(RpcError::NoResponse)?;
        if message.status == Some(StatusCode::NO_RESPONDERS) {
            return Err(RpcError::NotDelivered);
        }
        if !message.payload.is_empty() {
            return unpack(client, message.payload).await.ok_or(RpcError::NoResponse);
        }
    }
}

/// Returns `None` if the caller has gone.
pub async fn respond<Work: Future<Output = Vec<u8>>>(
    client: &Client,
    request: Message,
    work: impl FnOnce(Bytes) -> Work,
) -> Option<()> {
    let inbox = request.reply?;
    let keep_alive = async {
        loop {
            sleep(KEEP_ALIVE).await;
            let _ = client.publish(inbox.clone(), Bytes::new()).await;
        }
    };
    let response = tokio::select! {
        response = async { Some(work(unpack(client, request.payload).await?).await) } => response?,
        never = keep_alive => never,
    };
    client.publish(inbox, pack(client, &[], response).await?).await.ok()
}
