//! Decides what a room sends to everyone after each clock tick.

use std::time::Duration;

use ballroom_protocol::PlayerId;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::game::Game;
use ballroom_protocol::message::{Heartbeat, ServerMessage, State};

use ballroom_world::World;

use crate::TICK_RATE;
use crate::history::Timeline;
use crate::meta::RoomMeta;

/// Up to this many bodies, or their worth of water, a room sends a snapshot on every tick; beyond it, on every other.
const SMALL_ROOM: usize = 600;

/// Body states a second on the plain stream, which comes to about 2 MB/s.
const PLAIN_STATES_PER_SECOND: u64 = 30_000;

/// Clock ticks between looks at whether the match has changed.
const GAME_INTERVAL: u64 = 3;

const RATE: f32 = TICK_RATE as f32;

/// One sixtieth of a second, and what the driver knows at that moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    /// The driver's clock, in sixtieths of a second from any start.
    pub clock: u64,
    /// What the room's clients are reading.
    pub demand: Demand,
    /// How long the room's recent ticks have taken, for its heartbeat.
    pub mean_duration: Duration,
    /// Whether the room has used up its share of the CPU, and so must not step.
    pub is_throttled: bool,
}

/// What a room's clients are reading. Nothing else is produced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// Someone reads the compact stream.
    pub compact: bool,
    /// Someone is waiting for a keyframe, which comes with the next frame.
    pub keyframe: bool,
    /// Someone reads the plain stream.
    pub plain: bool,
}

/// What a room sends to everyone after one clock tick.
#[derive(Default)]
pub struct TickOutput {
    /// The tick's [`Tick::clock`].
    pub clock: u64,
    /// Whether the world stepped.
    pub has_stepped: bool,
    /// The snapshots per second that the room sends at present.
    pub rate: f32,
    /// For the compact stream.
    pub frame: Option<Frame>,
    /// For the plain stream.
    pub state: Option<State>,
    /// Events and heartbeats, for every stream.
    pub notices: Vec<ServerMessage>,
    /// Events that came after those, and were too many to keep.
    pub dropped_events: usize,
}

impl TickOutput {
    /// Whether there is nothing to send.
    pub fn is_empty(&self) -> bool {
        self.frame.is_none() && self.state.is_none() && self.notices.is_empty()
    }
}

pub struct Broadcast {
    /// Whether anything that a viewer sees may have changed since the last snapshot.
    has_changed: bool,
    /// The `seq` of each command applied since the last snapshot.
    applied: Vec<(PlayerId, u64)>,
    /// The fraction of a snapshot that the ticks since the last one have earned.
    snapshot_credit: f32,
    is_state_stale: bool,
    state_due: u64,
    heartbeat_due: u64,
    /// Since the last heartbeat.
    was_throttled: bool,
    /// The match as it was last sent, in a scene that has teams.
    game: Option<Game>,
    game_due: u64,
}

impl Broadcast {
    pub fn new() -> Self {
        Self {
            has_changed: true,
            applied: Vec::new(),
            snapshot_credit: 1.0,
            is_state_stale: true,
            state_due: 0,
            heartbeat_due: 0,
            was_throttled: false,
            game: None,
            game_due: 0,
        }
    }

    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    /// Has the next snapshot tell a player that their command with this `seq` has been applied.
    pub fn note_applied(&mut self, applied: Option<(PlayerId, u64)>) {
        self.applied.extend(applied);
        self.has_changed |= applied.is_some();
    }

    pub fn output(&mut self, tick: &Tick, timeline: &mut Timeline, meta: &RoomMeta, viewers: usize) -> TickOutput {
        let world = timeline.world();
        let rate = world.snapshot_rate().unwrap_or(if world.traffic() <= SMALL_ROOM { RATE } else { RATE / 2.0 });
        let (events, dropped_events) = timeline.take_events();
        self.was_throttled |= tick.is_throttled && !meta.paused;
        let mut output = TickOutput {
            dropped_events,
            clock: tick.clock,
            rate: if meta.paused { 0.0 } else { rate.min(RATE * meta.speed) },
            notices: events.into_iter().map(ServerMessage::Event).collect(),
            ..TickOutput::default()
        };
        let is_heartbeat = tick.clock >= self.heartbeat_due;
        if is_heartbeat {
            self.heartbeat_due = tick.clock + TICK_RATE;
            output.notices.insert(0, heartbeat(tick, timeline, viewers, std::mem::take(&mut self.was_throttled)));
        }
        output.notices.extend(self.game_if_due(tick, timeline.world(), is_heartbeat));

        self.is_state_stale |= self.has_changed;
        self.snapshot_credit += rate / RATE;
        // A heartbeat repeats a paused frame, for the slow tracks that skipped its last change.
        let has_news = self.has_changed || is_heartbeat || tick.demand.keyframe;
        if self.snapshot_credit < 0.999 {
            self.has_changed |= is_heartbeat && meta.paused;
        } else if has_news {
            self.snapshot_credit -= 1.0;
            self.has_changed = false;
            let applied = std::mem::take(&mut self.applied);
            output.frame = (tick.demand.compact || is_heartbeat).then(|| Frame {
                tick: meta.tick,
                applied: latest_of_each(applied),
                ..timeline.take_frame()
            });
            output.state = self.state_if_due(tick, timeline, meta);
        } else {
            self.snapshot_credit = 1.0 - rate / RATE;
        }
        output
    }

    /// It is repeated with each heartbeat, for a slow reader who has missed some notices.
    fn game_if_due(&mut self, tick: &Tick, world: &World, is_heartbeat: bool) -> Option<ServerMessage> {
        if !world.has_teams() {
            return self.game.take().map(|_| ServerMessage::Game(world.game()));
        }
        if tick.clock < self.game_due && !is_heartbeat {
            return None;
        }
        self.game_due = tick.clock + GAME_INTERVAL;
        let game = world.game();
        (self.game.replace(game.clone()).as_ref() != Some(&game) || is_heartbeat).then_some(ServerMessage::Game(game))
    }

    fn state_if_due(&mut self, tick: &Tick, timeline: &Timeline, meta: &RoomMeta) -> Option<State> {
        (self.is_state_stale && tick.clock >= self.state_due && tick.demand.plain).then(|| {
            let bodies = timeline.world().body_states();
            self.is_state_stale = false;
            self.state_due = tick.clock + bodies.len() as u64 * TICK_RATE / PLAIN_STATES_PER_SECOND;
            State { tick: meta.tick, bodies }
        })
    }
}

fn latest_of_each(mut applied: Vec<(PlayerId, u64)>) -> Vec<(PlayerId, u64)> {
    applied.reverse();
    applied.sort_by_key(|(player, _)| *player);
    applied.dedup_by_key(|(player, _)| *player);
    applied
}

fn heartbeat(tick: &Tick, timeline: &Timeline, viewers: usize, slowed: bool) -> ServerMessage {
    let (back, forward) = timeline.reach();
    ServerMessage::Heartbeat(Heartbeat {
        viewers: viewers as u32,
        tick_ms: tick.mean_duration.as_secs_f32() * 1000.0,
        rewindable: back as f32 / RATE,
        rewound: forward as f32 / RATE,
        slowed,
    })
}
