//! Many games of football at once, each with four players who chase the ball and kick it.

use std::time::{Duration, Instant};

use ballroom_protocol::client::{Connect, Connection};
use ballroom_protocol::command::{Command, MatchOrder, Request};
use ballroom_protocol::event::Event;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::scene::{Key, Phase};
use ballroom_protocol::snapshot::Decoder;
use ballroom_protocol::{BodyId, TICKS_PER_SECOND};
use ballroom_tests::scenes;
use futures_util::future::join_all;
use serde_json::json;

use crate::Scores;
use crate::capacity::HELD;
use crate::rig::{Cores, Rig};

const PLAYERS: usize = 4;
/// Time for everyone to join, and for the countdown.
const WARM_UP: Duration = Duration::from_secs(6);
/// Ticks between a player's decisions: about five a second, which is a busy thumb.
const REACTION: std::ops::Range<u64> = 9..16;

/// What one player was sent while the run was measured.
#[derive(Default)]
struct Seen {
    bytes: usize,
    /// When the first and the last snapshot came, and their ticks. A still room, as in a countdown, sends few.
    span: Option<[(Instant, u64); 2]>,
    own_kicks: u64,
}

impl Seen {
    fn tick_rate(&self) -> f64 {
        self.span.map_or(0.0, |[first, last]| (last.1 - first.1) as f64 / (last.0 - first.0).as_secs_f64())
    }
}

pub async fn run(matches: usize, seconds: f64, scores: &mut Scores) {
    scores.heading(&format!("{matches} matches of `football` with {PLAYERS} players each, on two cores"));
    let rig = Rig::start(&scenes::one_ball(), Cores::Shared);
    let mut rooms = Vec::new();
    for room in (0..matches).map(|number| format!("match-{number}")) {
        rig.server.api.create(&room, json!("football")).await;
        let ball =
            rig.server.api.state(&room).await.bodies.into_iter().find(|body| body.name.as_deref() == Some("ball"));
        rooms.push((rig.server.api.room_url(&room), ball.unwrap().id));
    }
    let (start, time) = (Instant::now() + WARM_UP, Duration::from_secs_f64(seconds));
    let players = rooms.iter().cycle().take(PLAYERS * matches).enumerate().map(|(number, (url, ball))| {
        let (connect, ball) = (Connect::new(url).name(format!("Player {number}")), *ball);
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_millis(2 * number as u64)).await;
            play(connect.open().await.unwrap(), ball, start, start + time).await
        })
    });
    let costs = async {
        tokio::time::sleep_until(start.into()).await;
        rig.costs(time.mul_f64(0.95)).await
    };
    let (seen, (cpu_share, memory)) = tokio::join!(join_all(players), costs);
    let seen: Vec<Seen> = seen.into_iter().map(Result::unwrap).collect();
    let rates = |count: fn(&Seen) -> f64| seen.iter().map(move |seen| count(seen) / seconds);
    let slowest = seen.iter().map(Seen::tick_rate).fold(f64::MAX, f64::min);
    scores.at_least("ticks a second, in the slowest", slowest, f64::from(TICKS_PER_SECOND) * HELD);
    scores.at_most(
        "KB a second to a player, at most",
        rates(|seen| seen.bytes as f64 / 1000.0).fold(0.0, f64::max),
        10.0,
    );
    scores.at_least(
        "kicks a minute, in each match",
        60.0 * rates(|seen| seen.own_kicks as f64).sum::<f64>() / matches as f64,
        10.0,
    );
    scores.note("the server's CPU, in cores", cpu_share);
    scores.note("MB of memory", memory / 1e6);
}

async fn play(mut connection: Connection, ball: BodyId, start: Instant, end: Instant) -> Seen {
    let (me, mut decoder, mut seen) = (connection.welcome().player, Decoder::new(), Seen::default());
    let (mut avatar, mut next_decision, mut seq) = (None, 0, 0);
    while Instant::now() < end {
        let bytes = connection.receive().await.unwrap();
        if Instant::now() < start {
            seen = Seen::default();
        }
        // With the WebSocket's own header.
        seen.bytes += bytes.len() + if bytes.len() < 126 { 2 } else { 4 };
        let command = match ServerMessage::decode(&bytes).unwrap() {
            ServerMessage::Snapshot(snapshot) => {
                let frame = decoder.decode(&snapshot).unwrap();
                let now = (Instant::now(), frame.tick);
                seen.span.get_or_insert([now; 2])[1] = now;
                let decides = frame.tick >= next_decision;
                if decides {
                    next_decision = frame.tick + fastrand::u64(REACTION);
                }
                avatar.filter(|_| decides).and_then(|avatar| chase(frame, avatar, ball))
            }
            ServerMessage::Game(game) => {
                avatar = game
                    .teams
                    .iter()
                    .flat_map(|team| &team.players)
                    .find(|player| player.player == me)
                    .and_then(|me| me.body);
                (game.phase == Phase::Over).then_some(Command::Match { order: MatchOrder::Rematch })
            }
            ServerMessage::Event(Event::Struck { player, .. }) => {
                seen.own_kicks += u64::from(player == Some(me));
                None
            }
            _ => None,
        };
        if let Some(command) = command {
            seq += 1;
            connection.send(&Request { seq: Some(seq), command }).await.unwrap();
        }
    }
    seen
}

fn chase(frame: &Frame, avatar: BodyId, ball: BodyId) -> Option<Command> {
    let gap = frame.body(ball)?.position - frame.body(avatar)?.position;
    let keys = [
        (Key::Left, gap.x < -0.3),
        (Key::Right, gap.x > 0.3),
        (Key::Down, gap.y < -0.3),
        (Key::Up, gap.y > 0.3),
        (Key::Action, gap.length() < 3.0 && fastrand::bool()),
    ];
    Some(Command::Keys { down: keys.into_iter().filter_map(|(key, is_held)| is_held.then_some(key)).collect() })
}
