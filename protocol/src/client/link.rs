//! An emulated network link: it delays a connection's bytes, and so its handshake and its pings too.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

const CHUNK_BYTES: usize = 16 * 1024;
/// Reads that may be on their way in one direction. Past that the sender is held up, as by TCP's window.
const CHUNKS_IN_FLIGHT: usize = 1024;

/// What a link adds in each direction, so a round trip takes twice as long. Bytes keep their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// Everything takes this long.
    pub delay: Duration,
    /// And a random time more, up to this.
    pub jitter: Duration,
}

impl Link {
    /// The most that it adds to a round trip.
    pub fn longest_round_trip(self) -> Duration {
        2 * (self.delay + self.jitter)
    }

    /// Returns the near end of this link to `far`. A task carries the bytes until both ends have closed.
    pub(super) fn to(self, mut far: TcpStream) -> DuplexStream {
        let (near, inner) = tokio::io::duplex(CHUNK_BYTES);
        tokio::spawn(async move {
            let ((from_near, to_near), (from_far, to_far)) = (tokio::io::split(inner), far.split());
            tokio::join!(self.carry(from_near, to_far), self.carry(from_far, to_near));
        });
        near
    }

    async fn carry(self, mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin) {
        let (sender, mut in_flight) = mpsc::channel(CHUNKS_IN_FLIGHT);
        let read = async move {
            let mut buffer = vec![0; CHUNK_BYTES];
            while let Ok(length @ 1..) = from.read(&mut buffer).await {
                let due = Instant::now() + self.delay + self.jitter.mul_f64(fastrand::f64());
                if sender.send((due, buffer[..length].to_vec())).await.is_err() {
                    break;
                }
            }
        };
        let write = async move {
            while let Some((due, chunk)) = in_flight.recv().await {
                sleep_until(due).await;
                to.write_all(&chunk).await?;
            }
            to.shutdown().await
        };
        // Whoever reads from the other end sees a failure as the connection closing.
        let _ = tokio::join!(read, write);
    }
}
