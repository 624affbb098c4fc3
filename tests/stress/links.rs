//! One viewer on a bad link, compared with one beside the server.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ballroom_protocol::client::Client;
use ballroom_tests::{Link, Nginx, Quality, scenes};

use crate::Scores;
use crate::rig::{Cores, Rig};

/// How long after its first picture a client counts as joined. The server needs this to find the link's rate.
const JOINING: Duration = Duration::from_secs(2);

/// When each tick arrived.
type Arrivals = BTreeMap<u64, Instant>;

async fn watch(url: String, time: Duration) -> Arrivals {
    let (mut client, mut arrivals) = (Client::connect(url).await.unwrap(), Arrivals::new());
    while arrivals.first_key_value().is_none_or(|(_, first)| first.elapsed() < time) {
        arrivals.insert(client.next_frame().await.unwrap().tick, Instant::now());
    }
    arrivals
}

/// What a viewer beside the server saw, and what one behind nginx and the link saw.
async fn compare(quality: Quality, time: Duration) -> (Arrivals, Arrivals) {
    let rig = Rig::start(&scenes::gas(2000), Cores::Apart);
    let server = rig.server.url.trim_start_matches("http://").parse().unwrap();
    let nginx = Nginx::start(ballroom_tests::free_address(), server, false, "").await;
    let link = Link::to(nginx.address, quality).await;
    tokio::join!(watch(rig.server.url.clone(), time + Duration::from_secs(2)), watch(link.url() + Nginx::PREFIX, time))
}

pub async fn slow(seconds: f64, scores: &mut Scores) {
    scores.heading("2,000 gas balls over 256 kbit/s, behind nginx");
    let quality = Quality { bits_per_second: Some(256e3), delay: Duration::from_millis(10), is_down: false };
    let (near, far) = compare(quality, JOINING + Duration::from_secs_f64(seconds)).await;
    let far: Vec<_> = far.into_iter().collect();
    // A picture is oldest just before the next one replaces it.
    let age = |pair: &[(u64, Instant)]| (pair[1].1 - *near.range(pair[0].0..).next().unwrap().1).as_secs_f64();
    let (joining, joined) = far.split_at(far.partition_point(|(_, time)| *time < far[0].1 + JOINING));
    scores.at_most("seconds that the picture is old, worst", joined.windows(2).map(age).fold(f64::NAN, f64::max), 1.0);
    scores.note("the same while joining", joining.windows(2).map(age).fold(f64::NAN, f64::max));
    scores.note("snapshots a second", joined.len() as f64 / seconds);
}

pub async fn long(seconds: f64, scores: &mut Scores) {
    scores.heading("2,000 gas balls over a round trip of 600 ms, behind nginx");
    let quality = Quality { delay: Duration::from_millis(300), ..Quality::default() };
    let (near, far) = compare(quality, Duration::from_secs_f64(seconds)).await;
    let sent = near.range(far.keys().next().unwrap()..=far.keys().next_back().unwrap());
    scores.at_most("snapshots missed", sent.filter(|(tick, _)| !far.contains_key(tick)).count() as f64, 0.0);
    scores.note("snapshots received", far.len() as f64);
}
