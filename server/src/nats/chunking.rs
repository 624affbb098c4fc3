//! Values of any size over NATS, which limits a message and disconnects a client that is sent too much at once.
//!
//! The writer splits a value into chunks, and hands over a small reference to them with a checksum. The reader fetches
//! the chunks, a few at a time, and joins them. A stored value's chunks are messages in a stream. A sent value's stay
//! with its sender until they are fetched, and one that fits in a chunk travels in place of its reference.

use async_nats::{Client, Subscriber};
use ballroom_protocol::msgpack::{decode, encode};
use bytes::{Buf, BufMut, Bytes};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::timing::CALL_SILENCE;

/// Big enough to be quick, and small enough that the messages behind one hardly wait.
const CHUNK_BYTES: usize = 256 * 1024;

/// Chunks of one value that are on their way at once.
pub const IN_FLIGHT: usize = 4;

/// The first byte of a packed value says what follows it.
const INLINE: u8 = 0;
const REFERENCE: u8 = 1;

/// Where to fetch a sent value.
#[derive(Serialize, Deserialize)]
struct Reference {
    /// Replies to a chunk's index with that chunk.
    subject: String,
    count: u32,
    checksum: u32,
}

pub fn split<'a>(client: &Client, value: &'a [u8]) -> std::slice::Chunks<'a, u8> {
    value.chunks(CHUNK_BYTES.min(client.max_payload() / 2))
}

pub fn checksum(value: &[u8]) -> u32 {
    crc32fast::hash(value)
}

/// Runs the fetches of a value's chunks. Returns `None` if the result fails its checksum.
pub async fn join<E>(
    fetches: impl Iterator<Item = impl Future<Output = Result<Bytes, E>>>,
    expected: u32,
) -> Result<Option<Vec<u8>>, E> {
    let (mut chunks, mut value) = (stream::iter(fetches).buffered(IN_FLIGHT), Vec::new());
    while let Some(chunk) = chunks.try_next().await? {
        value.put(chunk);
    }
    Ok((checksum(&value) == expected).then_some(value))
}

/// A message of `header` and then a value, or a reference to it. Its chunks are served in the background.
pub async fn pack(client: &Client, header: &[u8], value: Vec<u8>) -> Option<Bytes> {
    if split(client, &value).len() <= 1 {
        return Some([header, &[INLINE], &value].concat().into());
    }
    let (value, subject) = (Bytes::from(value), client.new_inbox());
    let chunks: Vec<_> = split(client, &value).map(|chunk| value.slice_ref(chunk)).collect();
    let reference = Reference { subject: subject.clone(), count: chunks.len() as u32, checksum: checksum(&value) };
    tokio::spawn(serve(client.clone(), client.subscribe(subject).await.ok()?, chunks));
    Some([header, &[REFERENCE], &encode(&reference)].concat().into())
}

/// The value in a message whose header has been read. `None` if its sender has gone.
pub async fn unpack(client: &Client, mut message: Bytes) -> Option<Bytes> {
    if message.try_get_u8().ok()? == INLINE {
        return Some(message);
    }
    let Reference { subject, count, checksum } = decode(&message).ok()?;
    let fetches = (0..count).map(|index| fetch(client, subject.clone(), index));
    join(fetches, checksum).await.ok()?.map(Bytes::from)
}

async fn fetch(client: &Client, subject: String, index: u32) -> Result<Bytes, ()> {
    let reply = timeout(CALL_SILENCE, client.request(subject, index.to_be_bytes().to_vec().into())).await;
    Ok(reply.map_err(drop)?.map_err(drop)?.payload)
}

async fn serve(client: Client, mut requests: Subscriber, chunks: Vec<Bytes>) -> Option<()> {
    for _ in 0..chunks.len() {
        let mut request = timeout(CALL_SILENCE, requests.next()).await.ok()??;
        let chunk = chunks.get(request.payload.try_get_u32().ok()? as usize)?;
        client.publish(request.reply?, chunk.clone()).await.ok()?;
    }
    Some(())
}
