//! Values of any size over a NATS subject, in order. NATS may drop a message, so each is numbered, and a gap ends the pipe.

use std::marker::PhantomData;
use std::time::Duration;

use async_nats::{Client, Subject, Subscriber};
use bytes::{Buf, BufMut};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::nats::part_bytes;
use crate::store::{decode, encode};

/// A part starts with its number, and whether it is the last of its value.
const HEADER_BYTES: usize = size_of::<u32>() + 1;

/// How long a part may wait for a place in the connection's queue, which fills up while NATS is away.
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

    /// Answers with the bytes sent. What cannot be sent is a gap, which the other end deals with.
    pub async fn send(&mut self, value: &T) -> usize {
        let bytes = encode(value);
        let mut parts = bytes.chunks(part_bytes(&self.client)).peekable();
        while let Some(part) = parts.next() {
            let mut message = Vec::with_capacity(HEADER_BYTES + part.len());
            message.put_u32(self.number);
            message.put_u8(parts.peek().is_none().into());
            message.put_slice(part);
            self.number = self.number.wrapping_add(1);
            if tokio::time::timeout(QUEUE_TIME, self.client.publish(self.subject.clone(), message.into()))
                .await
                .is_err()
            {
                break;
            }
        }
        bytes.len()
    }
}

pub struct Incoming<T> {
    subscriber: Subscriber,
    number: u32,
    unfinished: Vec<u8>,
    values: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Incoming<T> {
    pub async fn open(client: &Client, subject: String) -> Option<Self> {
        let subscriber = tokio::time::timeout(QUEUE_TIME, client.subscribe(subject)).await.ok()?.ok()?;
        Some(Self { subscriber, number: 0, unfinished: Vec::new(), values: PhantomData })
    }

    /// The next value, or `None` at a gap. Nothing is lost if the wait is cancelled.
    pub async fn next(&mut self) -> Option<T> {
        loop {
            let mut part = self.subscriber.next().await?.payload;
            if part.try_get_u32().ok()? != self.number {
                return None;
            }
            self.number = self.number.wrapping_add(1);
            let is_last = part.try_get_u8().ok()? != 0;
            self.unfinished.put(part);
            if is_last {
                return decode(&std::mem::take(&mut self.unfinished)).ok();
            }
        }
    }
}
