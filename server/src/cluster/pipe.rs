//! Values over a NATS subject, in order. NATS may drop a message, so each is numbered, and a gap ends the pipe.

use std::marker::PhantomData;
use std::time::Duration;

use async_nats::{Client, Subject, Subscriber};
use ballroom_protocol::msgpack::{decode, encode};
use bytes::Buf;
use futures_util::stream::{self, BoxStream, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::nats::chunking::{pack, unpack};

/// How long a message may wait to enter the connection's queue, which fills up while NATS is away.
const QUEUE_TIME: Duration = Duration::from_millis(500);

pub struct Outgoing<T> {
    client: Client,
    subject: Subject,
    number: u32,
    values: PhantomData<fn(T)>,
}

impl<T: Serialize> Outgoing<T> {
    pub fn new(client: &Client, subject: String) -> Self {
        Self { client: client.clone(), subject: subject.into(), number: 0, values: PhantomData }
    }

    /// Returns the value's size in bytes. One that cannot be sent is a gap, which the other end deals with.
    pub async fn send(&mut self, value: &T) -> usize {
        let (bytes, header) = (encode(value), self.number.to_be_bytes());
        self.number = self.number.wrapping_add(1);
        let length = bytes.len();
        let publish =
            async { self.client.publish(self.subject.clone(), pack(&self.client, &header, bytes).await?).await.ok() };
        let _ = timeout(QUEUE_TIME, publish).await;
        length
    }
}

/// It ends at a gap. Nothing is lost if a wait for its next value is cancelled.
pub type Incoming<T> = BoxStream<'static, T>;

pub async fn subscribe<T: DeserializeOwned + 'static>(client: &Client, subject: String) -> Option<Incoming<T>> {
    let subscriber = timeout(QUEUE_TIME, client.subscribe(subject)).await.ok()?.ok()?;
    let receive = |(client, mut subscriber, number): (Client, Subscriber, u32)| async move {
        let mut message = subscriber.next().await?.payload;
        message.try_get_u32().ok().filter(|found| *found == number)?;
        let value = decode(&unpack(&client, message).await?).ok()?;
        Some((value, (client, subscriber, number.wrapping_add(1))))
    };
    Some(stream::unfold((client.clone(), subscriber, 0), receive).boxed())
}
