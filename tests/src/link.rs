//! A bad network on loopback: a relay that delays, throttles or silently swallows what passes through it.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

const PACKET_BYTES: usize = 1400;

/// How a link treats each direction.
#[derive(Clone, Copy, Default)]
pub struct Quality {
    /// One way.
    pub delay: Duration,
    /// Left out, there is no limit. What is sent faster queues up, as it does in a proxy or a modem.
    pub bits_per_second: Option<f64>,
    /// While this is set nothing gets through, and neither end is told.
    pub is_down: bool,
}

/// A relay to one address. It stops when dropped.
pub struct Link {
    /// Connect here.
    pub address: SocketAddr,
    quality: watch::Sender<Quality>,
    directions: Arc<Mutex<JoinSet<()>>>,
    _relay: JoinSet<()>,
}

impl Link {
    /// Starts relaying to `target`.
    pub async fn to(target: SocketAddr, quality: Quality) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, (quality, current), mut relay) =
            (listener.local_addr().unwrap(), watch::channel(quality), JoinSet::new());
        let directions = Arc::<Mutex<JoinSet<()>>>::default();
        let shared = directions.clone();
        relay.spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let ends = [near, TcpStream::connect(target).await.unwrap()];
                ends.iter().for_each(|end| end.set_nodelay(true).unwrap());
                let [(from_near, to_near), (from_far, to_far)] = ends.map(TcpStream::into_split);
                let mut directions = shared.lock().unwrap();
                directions.spawn(carry(from_near, to_far, current.clone()));
                directions.spawn(carry(from_far, to_near, current.clone()));
            }
        });
        Self { address, quality, directions, _relay: relay }
    }

    /// Changes the link, for the connections that it already carries too.
    pub fn set(&self, quality: Quality) {
        self.quality.send_replace(quality);
    }

    /// Breaks every connection. What was on its way is lost.
    pub fn cut(&self) {
        self.directions.lock().unwrap().abort_all();
    }

    /// The base address of the server behind it.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

async fn carry(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, mut quality: watch::Receiver<Quality>) {
    let (packets, mut queue) = mpsc::unbounded_channel();
    let receive = async move {
        let mut packet = [0; PACKET_BYTES];
        while let Ok(length @ 1..) = from.read(&mut packet).await {
            let _ = packets.send((Instant::now(), packet[..length].to_vec()));
        }
    };
    let deliver = async move {
        let mut free_at = Instant::now();
        while let Some((sent, packet)) = queue.recv().await {
            let Quality { delay, bits_per_second, .. } = *quality.wait_for(|quality| !quality.is_down).await.ok()?;
            let seconds = bits_per_second.map_or(0.0, |rate| packet.len() as f64 * 8.0 / rate);
            free_at = free_at.max(sent) + Duration::from_secs_f64(seconds);
            if free_at + delay > Instant::now() {
                sleep_until(free_at + delay).await;
            }
            to.write_all(&packet).await.ok()?;
        }
        quality.wait_for(|quality| !quality.is_down).await.ok().map(drop)
    };
    tokio::join!(receive, deliver);
}
