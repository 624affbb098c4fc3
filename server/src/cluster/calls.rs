//! A question and its answer, of any size and taking any time, between two nodes.
//!
//! NATS limits a message, and disconnects a client that is sent too much at once. So the receiver of a long text
//! fetches it part by part. While an answer is being worked out, empty messages show that the node is still there.

use async_nats::{Client, Message, StatusCode, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use super::nats::part_bytes;
use super::timing::{CALL_SILENCE, KEEP_ALIVE};
use crate::store::{decode, encode};

pub enum Failure {
    /// Nobody was listening, so nothing was done.
    Unheard,
    /// There was no answer. The question may or may not have been acted on.
    Unanswered,
}

/// The start of a text.
#[derive(Serialize, Deserialize)]
struct Opening {
    start: Bytes,
    length: usize,
    /// Where to ask for each further part.
    rest: String,
}

pub async fn ask(client: &Client, subject: String, question: Vec<u8>) -> Result<Vec<u8>, Failure> {
    let inbox = client.new_inbox();
    let send = async {
        let answers = client.subscribe(inbox.clone()).await.ok()?;
        client.publish_with_reply(subject, inbox, offer(client, question).await?).await.ok().map(|()| answers)
    };
    let mut answers = timeout(CALL_SILENCE, send).await.ok().flatten().ok_or(Failure::Unheard)?;
    loop {
        let message = timeout(CALL_SILENCE, answers.next()).await.ok().flatten().ok_or(Failure::Unanswered)?;
        if message.status == Some(StatusCode::NO_RESPONDERS) {
            return Err(Failure::Unheard);
        }
        if !message.payload.is_empty() {
            return fetch(client, &message.payload).await.ok_or(Failure::Unanswered);
        }
    }
}

/// Answers with `None` if the asker has gone.
pub async fn answer<Work: Future<Output = Vec<u8>>>(
    client: &Client,
    question: Message,
    work: impl FnOnce(Vec<u8>) -> Work,
) -> Option<()> {
    let inbox = question.reply?;
    let show_life = async {
        loop {
            sleep(KEEP_ALIVE).await;
            let _ = client.publish(inbox.clone(), Bytes::new()).await;
        }
    };
    let answer = tokio::select! {
        answer = async { Some(work(fetch(client, &question.payload).await?).await) } => answer?,
        never = show_life => never,
    };
    client.publish(inbox, offer(client, answer).await?).await.ok()
}

/// The message that opens a text. The rest is handed out in the background.
async fn offer(client: &Client, text: Vec<u8>) -> Option<Bytes> {
    let (length, mut text, rest) = (text.len(), Bytes::from(text), client.new_inbox());
    let start = next_part(client, &mut text);
    if !text.is_empty() {
        tokio::spawn(hand_out(client.clone(), client.subscribe(rest.clone()).await.ok()?, text));
    }
    Some(encode(&Opening { start, length, rest }).into())
}

async fn hand_out(client: Client, mut requests: Subscriber, mut text: Bytes) -> Option<()> {
    while !text.is_empty() {
        let request = timeout(CALL_SILENCE, requests.next()).await.ok()??;
        client.publish(request.reply?, next_part(&client, &mut text)).await.ok()?;
    }
    Some(())
}

fn next_part(client: &Client, text: &mut Bytes) -> Bytes {
    text.split_to(text.len().min(part_bytes(client)))
}

async fn fetch(client: &Client, opening: &[u8]) -> Option<Vec<u8>> {
    let Opening { start, length, rest } = decode(opening).ok()?;
    let mut text = Vec::from(start);
    while text.len() < length {
        let part = timeout(CALL_SILENCE, client.request(rest.clone(), Bytes::new())).await.ok()?.ok()?;
        text.extend_from_slice(&part.payload);
    }
    Some(text)
}
